"""A home of one size that outlasts a run, with what each piece of work in it has cost."""

import json
import resource
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.site import cost_of
from newsrec.base.config import Config, config
from newsrec.ops.runtime import embedded
from tests.support.processes import Installation

_STORES = ("mongod", "redis-server", "valkey-server")


class Spent(NamedTuple):
    cpu_seconds: float  # with the stores'
    seconds: float
    peak_gb: float  # without the stores
    outcome: str


class SizedSite(Installation):
    def __init__(self, keep: Path, copies: int) -> None:
        self.copies, folder = copies, keep / f"{copies}x"
        self.data, self._ledger = folder / "data", folder / "costs"
        self._ledger.mkdir(parents=True, exist_ok=True)
        super().__init__(folder / "home")

    @property
    def config(self) -> Config:
        return replace(config(), home=self.home)

    @contextmanager
    def stores(self) -> Iterator[None]:
        """Keeps them running, so that no command's cost includes their start."""
        if not self.home.exists():
            self.run("admin", "reset-password")  # which sets the home up
        with embedded.running(self.config):
            yield

    def measure(self, work: str, *arguments: str) -> None:
        before = self._cpu_seconds()
        cost = cost_of(self, *arguments)
        last_line = cost.output.strip().rpartition("\n")[2]
        spent = Spent(self._cpu_seconds() - before, cost.seconds, cost.peak_gb, last_line)
        (self._ledger / work).write_text(json.dumps(spent))
        print(f"{self.copies}×, {work}: {cost}. {last_line}", flush=True)

    def spent_on(self, work: str) -> Spent | None:
        path = self._ledger / work
        return Spent(*json.loads(path.read_text())) if path.exists() else None

    def web_bytes(self) -> int:
        """Returns what the web process holds in memory, while the site is up."""
        return max(each.memory_info().rss for each in self.named("web server"))

    def _cpu_seconds(self) -> float:
        """Returns the CPU time of the commands that have ended, and of the stores."""
        total = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        for process in self.processes():
            with suppress(psutil.Error):
                if process.name() in _STORES:
                    total += sum(process.cpu_times()[:4])
        return total
