"""Counts how long each article holds its readers, and estimates that for its next read.

Readers differ in pace more than articles do in length, and a few reads are of a tab left open.
So a read counts by the logarithm of its seconds, less what is usual for its reader.
"""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Integers, Mask, Numbers, Records, padded
from newsrec_core.click_value import BOUNCE_SECONDS
from newsrec_core.kernel import kernel

LONGEST_SECONDS = 300
# By seconds, up to the longest: a read's length on that scale. Bounces hardly differ on it.
UNIT = 1000
LENGTHS = np.rint(UNIT * np.log1p(np.arange(LONGEST_SECONDS + 1) / BOUNCE_SECONDS)).astype(np.int64)
SECTIONS = 251  # that categories' codes are folded into
# An article starts as its section, and a section or a reader as the site, as if by so many reads.
PRIOR_READS, PRIOR_SECTION_READS = 10, 50
_LENGTH, _READS = 0, 1


class ReadingTimes(NamedTuple):
    """The summed lengths of reads, and their weight. Row 0 is the whole site's.

    Reads by those whom an article is locked to are counted apart, as most end at the wall.
    """

    article_times: Floats  # [article, locked, _LENGTH or _READS]
    section_times: Floats  # [section, locked, _LENGTH or _READS]
    plain_times: Floats  # [_LENGTH or _READS]: the site's, with no allowance for readers' pace

    @classmethod
    def empty(cls) -> "ReadingTimes":
        return cls(np.zeros((1, 2, 2)), np.zeros((SECTIONS, 2, 2)), np.zeros(2))

    def with_rows(self, rows: int) -> "ReadingTimes":
        return self._replace(article_times=padded(self.article_times, rows))

    def add(self, signals: Records) -> None:
        _add(self, signals)


@kernel()
def relative_times(
    times: ReadingTimes, articles: Numbers, categories: Integers, locked: Mask
) -> Floats:
    """Returns the expected length of a read of each article, against that of the site's reads."""
    site, usual = times.article_times[0], _mean(times.plain_times)
    found = np.empty(len(articles))
    for column, article in enumerate(articles):
        side = np.int64(locked[column])
        length = _shrunk(site[side], usual, PRIOR_READS)
        section = times.section_times[categories[column] % SECTIONS, side]
        length = _shrunk(section, length, PRIOR_SECTION_READS)
        length = _shrunk(times.article_times[article, side], length, PRIOR_READS)
        found[column] = np.exp((length - usual) / UNIT)
    return found


@kernel(inline="always")
def _mean(sums: Floats) -> float:
    return float(sums[_LENGTH] / sums[_READS]) if sums[_READS] else 0.0


@kernel(inline="always")
def _shrunk(sums: Floats, prior: float, reads: float) -> float:
    return float((sums[_LENGTH] + prior * reads) / (sums[_READS] + reads))


@kernel(nogil=True)
def _add(times: ReadingTimes, signals: Records) -> None:
    plain = times.plain_times
    for signal in signals:
        now, before, weight = signal["dwell"], signal["earlier_dwell"], signal["weight"]
        if now == before or not weight:
            continue
        more = LENGTHS[min(now, LONGEST_SECONDS)] - LENGTHS[min(before, LONGEST_SECONDS)]
        is_first, side = before == 0, np.int64(signal["locked"])
        plain[_LENGTH] += weight * more
        plain[_READS] += weight * is_first
        above_usual = signal["lengths_before"] - signal["timed_before"] * _mean(plain)
        pace = is_first * above_usual / (signal["timed_before"] + PRIOR_READS)
        for sums in (
            times.article_times[0, side],
            times.article_times[signal["article"], side],
            times.section_times[signal["category"] % SECTIONS, side],
        ):
            sums[_LENGTH] += weight * (more - pace)
            sums[_READS] += weight * is_first
