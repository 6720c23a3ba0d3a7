"""A process's counts, and their sum over a home's web processes.

Each counts in memory, and saves to a file of its own once a second. prometheus-client's own way
counts in mapped files, which on a full disk kills the process.
"""

import itertools
import logging
import threading
import time
from bisect import bisect_left
from collections import defaultdict
from pathlib import Path
from typing import IO, TypeAlias

import orjson

from newsrec.base.locks import try_lock

# A name, and then its labels' values.
Series: TypeAlias = tuple[str, ...]
# A counter is one number. A histogram is its sum, and then each bucket's own count.
Counts: TypeAlias = dict[Series, list[float]]

DEGRADED_PAGES = "degraded_pages"
EVENTS = "events"
REQUESTS = "requests"
BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)  # seconds
SAVE_SECONDS = 1

logger = logging.getLogger(__name__)


class Tally:
    def __init__(self) -> None:
        self._counts: Counts = defaultdict(_zeros)
        self._counting, self._saving = threading.Lock(), threading.Lock()
        self._file: Path | None = None
        self._claim: IO[bytes] | None = None
        self._saved = b""

    def count(self, name: str, amount: int = 1) -> None:
        with self._counting:
            self._counts[name,][0] += amount

    def time(self, series: Series, seconds: float) -> None:
        bucket = 1 + bisect_left(BUCKETS, seconds)
        with self._counting:
            numbers = self._counts[series]
            numbers[0] += seconds
            numbers[bucket] += 1

    def share(self, folder: Path) -> None:
        """Carry on the counts of a process that has ended, so that no sum ever falls."""
        folder.mkdir(exist_ok=True)
        for number in itertools.count():
            self._claim = (folder / f"{number}.lock").open("ab")
            if try_lock(self._claim):
                break
            self._claim.close()
        self._file = folder / f"{number}.json"
        with self._counting:
            _add(self._counts, _read(self._file))
        threading.Thread(target=self._keep_saving, name="tally", daemon=True).start()

    def total(self) -> Counts:
        total: Counts = defaultdict(_zeros)
        if self._file is None:
            _add(total, self._copy())
            return total
        # Its own go by their file too: counts that only it knew would fall at the next scrape.
        self._save(self._file)
        for file in self._file.parent.glob("*.json"):
            _add(total, _read(file))
        return total

    def _copy(self) -> Counts:
        with self._counting:
            return {series: numbers.copy() for series, numbers in self._counts.items()}

    def _keep_saving(self) -> None:
        while self._file:
            time.sleep(SAVE_SECONDS)
            self._save(self._file)

    def _save(self, file: Path) -> None:
        with self._saving:
            content = orjson.dumps([BUCKETS, list(self._copy().items())])
            try:
                if content != self._saved:
                    file.with_suffix(".next").write_bytes(content)
                    file.with_suffix(".next").replace(file)
                self._saved = content
            except OSError as error:
                if self._saved:
                    logger.warning("Can't save the counts for /metrics: %s", error)
                self._saved = b""


def _zeros() -> list[float]:
    return [0] * (len(BUCKETS) + 2)


def _read(file: Path) -> Counts:
    """Nothing if a power cut left it empty, or a version with other buckets wrote it."""
    try:
        buckets, counts = orjson.loads(file.read_bytes())
    except (OSError, ValueError):
        return {}
    return {tuple(series): row for series, row in counts} if tuple(buckets) == BUCKETS else {}


def _add(total: Counts, more: Counts) -> None:
    for series, numbers in more.items():
        total[series] = [a + b for a, b in zip(total[series], numbers, strict=True)]


tally = Tally()
