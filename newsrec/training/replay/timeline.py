"""Moves forward through a dataset, and says how the site and its readers stood at each moment."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from exposure.history import KEPT_IMPRESSIONS, Histories
from exposure.position import click_rates
from hotlist.values import hot_ranking
from newsrec.training.replay.dataset import Dataset
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Profile, Reader
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import HOUR, MINUTE

MOST_ACTS = 20_000  # of one reader, so that a crawler costs no more than a heavy reader


class Timeline:
    """A cursor over a dataset. What it gives for a time comes from events strictly before it."""

    def __init__(self, dataset: Dataset, policy: Policy) -> None:
        self.dataset, self.policy = dataset, policy
        self._snapshot = Snapshot(dataset.catalogue)
        self._applied = 0
        self._hour: int | None = None
        self._minute: int | None = None

    def snapshot_at(self, time: int) -> Snapshot:
        """Returns the site's snapshot at `time`, which must not be before the last one given."""
        if (hour := time - time % HOUR) != self._hour:
            self._apply_until(hour)
            self._hour, rates = hour, click_rates(self._snapshot.counters.by_article)
            self._snapshot = replace(self._snapshot, click_rates=rates)
        if (minute := time - time % MINUTE) != self._minute:
            self._apply_until(minute)
            self._minute, readers = minute, self._snapshot.counters.by_article.readers
            hot = hot_ranking(self.dataset.catalogue, readers, minute, self.policy)
            self._snapshot = replace(self._snapshot, hot=hot)
        self._apply_until(time)
        return self._snapshot

    def reader_at(self, reader_id: str, time: int) -> Reader:
        circle = self.dataset.friendships.circle_at(reader_id, time, self.policy)
        profile = self.dataset.profiles.get(reader_id)
        if not profile or (profile.subscriber_as_of or 0) >= time:
            profile = Profile()
        if (number := self.dataset.reader_numbers.get(reader_id)) is None:
            return Reader(reader_id, profile, circle=circle)
        acts = self.dataset.acts[number]
        acts = acts[: bisect_left(acts["time"], time)][-MOST_ACTS:]
        if len(acts) > min(KEPT_IMPRESSIONS, self.policy.remembered_reads):
            whole = Histories(acts, np.zeros(len(acts), np.int64))
            acts = whole.latest(self.policy.remembered_reads).acts
        return Reader(reader_id, profile, acts, circle=circle)

    def query_at(self, event: int, time: int) -> Query:
        """Returns the query that this event's reader would have made at `time`, from its place."""
        events = self.dataset.events
        device, region = self.dataset.places.row(event)
        reader = self.reader_at(events.readers[events.reader[event]], time)
        return Query(reader, time, seed=event, device=device, region=region)

    def _apply_until(self, time: int) -> None:
        end = int(self.dataset.times.searchsorted(time))
        self._snapshot.counters.add(self.dataset.signals[self._applied : end])
        self._applied = end
