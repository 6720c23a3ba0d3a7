"""Turns events into signals, by looking at what each reader did before."""

import numpy as np

from exposure.conversions import credited_articles
from exposure.funnel_steps import NO_PAYWALL, Paywall, funnel_steps
from exposure.history import Histories, in_order
from newsrec_core.arrays import NO_NUMBERS, Integers, Mask, Numbers, Records
from newsrec_core.event import AFFIRMS, FAMILY, Events, EventType
from newsrec_core.reader import VISIT_GAP, Stage
from newsrec_core.reading_times import LENGTHS
from newsrec_core.signal import EARLIER_READS, SERVED, SIGNAL
from newsrec_core.time import NEVER

PACE_READS = 100


def event_signals(
    events: Events,
    histories: Histories,
    sponsored: Numbers = NO_NUMBERS,
    updated: Integers | int = 0,
    paywall: Paywall = NO_PAYWALL,
) -> Records:
    """Returns a signal for each event. `histories` must hold the events themselves too.

    An event on a `sponsored` article weighs nothing, and leaves no trace in any other signal.
    `updated` has, for each event on a live article, the time of that article's update.
    """
    acts = histories.acts
    counts = ~np.isin(acts["article"], sponsored)
    places = _places(acts["sequence"], events.acts["sequence"])

    signals = np.zeros(len(places), SIGNAL)
    signals["time"], signals["article"] = events.acts["time"], credited_articles(histories)[places]
    signals["weight"], signals["from_browser"] = events.weight * counts[places], events.from_browser
    signals["device"], signals["region"] = events.device, events.region
    signals["family"] = FAMILY[events.acts["type"]]
    changes = _changes(histories)
    signals["change"], signals["dwell"], signals["earlier_dwell"] = changes[:, places]
    if signals["dwell"].any():
        pace = _paces(histories, *changes[1:] * counts)
        signals["lengths_before"], signals["timed_before"] = pace[:, places]
    signals["position"] = _positions(histories)[places]
    signals["seen_among"] = _seen_among(histories, counts)[places]
    signals["earlier"], signals["stage"] = _earlier_reads(histories, counts, places)
    steps = funnel_steps(histories, counts, places, signals["from_browser"], paywall)
    signals["step"], signals["locked"] = steps
    if np.any(updated):
        last_read = _last_reads(histories)[places]
        is_news = (last_read < updated) & (updated <= signals["time"])
        signals["returns"] = is_news & (signals["change"] == 0)
    return signals


def serving_signals(
    articles: Integers, positions: Integers, times: Integers, unsure: Integers
) -> Records:
    """Returns a signal for each serving. One that is `unsure` to have been seen weighs 0.

    Anyone can ask for a browser's page, and most of a layout is never in view.
    """
    signals = np.zeros(len(articles), SIGNAL)
    signals["time"], signals["weight"] = times, 1 - unsure
    signals["article"], signals["position"], signals["family"] = articles, positions, SERVED
    return signals


def _places(known: Integers, wanted: Integers) -> Integers:
    """Returns where each of the wanted sequences is among the known ones."""
    near = np.flatnonzero((known >= wanted.min(initial=2**62)) & (known <= wanted.max(initial=0)))
    near = near[known[near].argsort()]
    return near[known[near].searchsorted(wanted)]


def _changes(histories: Histories) -> Integers:
    """Returns three rows of what each act changed, among its reader's of one family and article.

    The first says whether the act is the first to stand (1), changes nothing (0) or undoes one
    (-1); of the acts that have arrived, the latest by time stands. The others are the longest
    dwell time with it and before it, since a read is sent again with its seconds so far.
    """
    acts = histories.acts
    subject = acts["article"].astype(np.int64) << 8 | FAMILY[acts["type"]]
    order = in_order(histories.reader, acts["sequence"], subject)
    continues = _same_as_before(histories.reader[order]) & _same_as_before(subject[order])
    standing = AFFIRMS[acts["type"][_largest_so_far(order, continues)]]
    dwell = _largest_so_far(acts["dwell"][order].astype(np.int64), continues)
    changes = np.empty((3, len(acts)), np.int64)
    changes[0, order] = standing - np.roll(standing, 1) * continues
    changes[1, order], changes[2, order] = dwell, np.roll(dwell, 1) * continues
    return changes


def _paces(histories: Histories, dwell: Integers, earlier_dwell: Integers) -> Integers:
    """Returns two rows: the summed lengths of each act's last timed reads, and their number."""
    gains = np.subtract(*(LENGTHS.take(each, mode="clip") for each in (dwell, earlier_dwell)))
    sums = np.pad(np.cumsum((gains, (dwell > 0) & (earlier_dwell == 0)), axis=1), ((0, 0), (1, 0)))
    own_start = histories.reader.searchsorted(histories.reader)
    start = np.maximum(own_start, sums[1].searchsorted(sums[1, :-1] - PACE_READS, "right") - 1)
    return np.asarray(sums[:, :-1] - sums[:, start])


def _largest_so_far(values: Integers, continues: Mask) -> Integers:
    """Returns the running maximum of values under 2**32, starting again with each run."""
    run = np.cumsum(~continues) << 32
    return np.asarray(np.maximum.accumulate(run | values) - run)


def _positions(histories: Histories) -> Integers:
    """Returns each act's position; if it has none, that of the reader's last on the article."""
    acts = histories.acts
    if not acts["position"].any():
        return np.zeros(len(acts), np.int64)
    order = in_order(histories.reader, acts["article"])
    given = acts["position"][order]
    continues = _same_as_before(histories.reader[order]) & _same_as_before(acts["article"][order])
    donors = np.maximum.accumulate(np.where((given > 0) | ~continues, np.arange(len(acts)), 0))
    positions = np.empty(len(acts), np.int64)
    positions[order] = given[donors]
    return positions


def _last_reads(histories: Histories) -> Integers:
    """Returns, for each read, the time of its reader's last of that article; else NEVER."""
    acts = histories.acts
    reads = np.flatnonzero(acts["type"] == EventType.READ.value)
    reads = reads[in_order(histories.reader[reads], acts["article"][reads])]
    again = _same_as_before(histories.reader[reads]) & _same_as_before(acts["article"][reads])
    times = np.full(len(acts), NEVER)
    times[reads[again]] = np.roll(acts["time"][reads], 1)[again]
    return times


def _seen_among(histories: Histories, counts: Mask) -> Integers:
    """Returns, for each act, the number of its reader's impressions at the same instant."""
    acts = histories.acts
    instant = np.cumsum(~(_same_as_before(histories.reader) & _same_as_before(acts["time"])))
    sizes = np.bincount(instant, (acts["type"] == EventType.IMPRESSION.value) & counts)
    return sizes[instant].clip(max=255).astype(np.int64)


def _earlier_reads(
    histories: Histories, counts: Mask, places: Integers
) -> tuple[Numbers, Integers]:
    """Returns, for each read at these places, the reads before it and its reader's stage."""
    is_read = (histories.acts["type"] == EventType.READ.value) & counts
    articles, times = (histories.acts[name][is_read] for name in ("article", "time"))
    reader, wanted = histories.reader[is_read], is_read[places]
    at = np.cumsum(is_read)[places[wanted]] - 1  # among the reads
    before = at - reader.searchsorted(reader)[at]
    backs = np.arange(1, EARLIER_READS + 1)
    earlier = np.zeros((len(places), EARLIER_READS), np.int32)
    earlier[wanted] = articles.take(at[:, None] - backs, mode="clip") * (backs <= before[:, None])
    stage, paused = np.zeros(len(places), np.int64), times[at] - times[at - 1] > VISIT_GAP
    stage[wanted] = np.select([before == 0, paused], [Stage.NEW, Stage.BACK], Stage.READING)
    return earlier, stage


def _same_as_before(values: Integers) -> Mask:
    return np.asarray(np.diff(values, prepend=-1) == 0)
