"""Moves forward through a past, and says how the site and its readers stood at each moment."""

from dataclasses import replace

import numpy as np

from exposure.history import KEPT_IMPRESSIONS, Histories
from exposure.position import click_rates
from hotlist.values import hot_chart
from newsrec.replay.past import Past
from newsrec_core.policy import Policy
from newsrec_core.reader import Reader
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import MINUTE


class Timeline:
    """Everything that it gives for a time comes from events strictly before that time."""

    def __init__(self, past: Past, policy: Policy) -> None:
        self._past, self._policy = past, policy
        self._snapshot = Snapshot(past.catalogue)
        self._folded = 0
        self._minute: int | None = None

    def snapshot_at(self, time: int) -> Snapshot:
        """Times must not go back."""
        if (minute := time - time % MINUTE) != self._minute:
            self._fold_until(minute)
            self._minute, meters = minute, self._snapshot.counters.meters
            hot = hot_chart(self._past.catalogue, meters.readers, minute, self._policy)
            self._snapshot = replace(self._snapshot, hot=hot, click_rates=click_rates(meters))
        self._fold_until(time)
        return self._snapshot

    def reader_at(self, reader_id: str, time: int) -> Reader:
        if (number := self._past.reader_numbers.get(reader_id)) is None:
            return Reader(reader_id)
        acts = self._past.acts[number]
        acts = acts[: acts["time"].searchsorted(time)]
        if len(acts) > min(KEPT_IMPRESSIONS, self._policy.remembered_reads):
            whole = Histories(acts, np.zeros(len(acts), np.int64))
            acts = whole.latest(self._policy.remembered_reads).acts
        return Reader(reader_id, acts=acts)

    def _fold_until(self, time: int) -> None:
        end = int(self._past.times.searchsorted(time))
        self._snapshot.counters.add(self._past.signals[self._folded : end])
        self._folded = end
