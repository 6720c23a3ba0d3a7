"""The counts of a home's web processes, kept by prometheus-client's multiprocess mode.

Only a process that has called `start` counts, so commands and Celery's workers leave no files.
"""

import itertools
import logging
import os
import struct
from pathlib import Path
from threading import Lock
from typing import Any

from prometheus_client import Counter, Histogram, Metric, values
from prometheus_client.multiprocess import MultiProcessCollector

from newsrec.base.locks import locked, try_lock

DEGRADED_PAGES = "newsrec_degraded_pages"
EVENTS = "newsrec_events"
DURATIONS = "newsrec_http_request_duration_seconds"
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)  # seconds
_FIRST_BYTES, _SPARE_BYTES = 256 * 1024, 8 * 1024  # a histogram's series takes about 3 KiB

logger = logging.getLogger(__name__)


class ProcessMetrics:
    """One process's series. Each is made at first use, if the disk has room for it."""

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._series: dict[tuple[str, ...], Any] = {}
        self._adding, self._has_warned = Lock(), False

    def start(self, folder: Path) -> None:
        """Takes over the files of a process that has ended, so none pile up and no sum falls."""
        folder.mkdir(exist_ok=True)
        with locked(folder / "start.lock"):
            _delete_damaged_files(folder)
        for number in itertools.count():
            self._claim = (folder / f"{number}.lock").open("ab")
            if try_lock(self._claim):
                break
            self._claim.close()
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
        values.ValueClass = values.MultiProcessValue(lambda: number)  # type: ignore[no-untyped-call]
        self._folder, self._number = folder, number
        for name in (DEGRADED_PAGES, EVENTS):
            self.count(name, 0)

    def count(self, name: str, amount: int = 1) -> None:
        if counter := self._series.get((name,)) or self._add(name):
            counter.inc(amount)

    def time_request(self, route: str, method: str, status: str, seconds: float) -> None:
        key = (DURATIONS, route, method, status)
        if histogram := self._series.get(key) or self._add(*key):
            histogram.observe(seconds)

    def totals(self) -> list[Metric]:
        """Returns the sums over every process, running or ended."""
        if self._folder is None:
            return []
        return list(MultiProcessCollector(None, self._folder).collect())  # type: ignore[no-untyped-call]

    def _add(self, name: str, *labels: str) -> Any:
        """Returns a new series, or None if this process doesn't count or the disk has no room."""
        if self._folder is None:
            return None
        kind = "histogram" if name == DURATIONS else "counter"
        with self._adding:
            try:
                if (name, *labels) not in self._series:
                    _allocate(self._folder / f"{kind}_{self._number}.db")
                    self._series[name, *labels] = _new_series(name, labels)
            except OSError as error:
                if not self._has_warned:
                    logger.warning("Can't save the counts for /metrics: %s", error)
                self._has_warned = True
            return self._series.get((name, *labels))


def _new_series(name: str, labels: tuple[str, ...]) -> Counter | Histogram:
    if name != DURATIONS:
        return Counter(name, "", registry=None)
    names = ("route", "method", "status")
    return Histogram(name, "", names, buckets=_BUCKETS, registry=None).labels(*labels)


def _allocate(path: Path) -> None:
    """Makes sure that the disk holds room in this file for one more series, or raises OSError.

    prometheus-client maps the file, and doubles it with a hole when it is full. Writing to a hole
    on a full disk would kill the process, so this doubles the file first, with real zeros.
    """
    with path.open("a+b", buffering=0) as file:
        size = file.tell()
        file.seek(max(size - _SPARE_BYTES, 0))
        if file.read() == bytes(_SPARE_BYTES):
            return
        try:
            while missing := max(2 * size, _FIRST_BYTES) - file.tell():
                file.write(bytes(missing))
        except OSError:
            file.truncate(size)
            raise


def _delete_damaged_files(folder: Path) -> None:
    """Deletes any file that a power cut left half written, since it would fail every scrape."""
    for file in folder.glob("*.db"):
        try:
            MultiProcessCollector.merge([file])  # type: ignore[no-untyped-call]
        except (ValueError, RuntimeError, struct.error):
            file.unlink()


metrics = ProcessMetrics()
