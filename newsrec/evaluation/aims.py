"""Finds what each click earned, and which aims had ranked its article near the top."""

from dataclasses import replace
from typing import get_args

import numpy as np

from newsrec.training.decisions import AFTERMATH
from newsrec.training.replay.dataset import Dataset
from newsrec_core.arrays import Mask
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.policy import Aim, Policy
from newsrec_core.reading_times import LONGEST_SECONDS
from newsrec_core.slate import Trace
from ranking.aims import corrections

AIMS: tuple[Aim, ...] = get_args(Aim)
TOP = 3
MEASURES = "clicks", "reading time", "subscriptions"


class AimTest:
    """The test of all the aims on one dataset, a click at a time."""

    def __init__(self, dataset: Dataset, policy: Policy) -> None:
        self._dataset, self._policies = dataset, [replace(policy, aim=aim) for aim in AIMS]
        signals = dataset.signals
        sales = np.flatnonzero(
            signals["step"]["counts"] & (signals["family"] == EventType.SUBSCRIBE)
        )
        self._sales = {self._pair(event): signals["weight"].item(event) for event in sales.tolist()}

    def earned(self, event: int) -> tuple[float, float, float]:
        """Returns a click's part in each of `MEASURES`. A subscription is given out only once."""
        reader, article = self._pair(event)
        acts, time = self._dataset.acts[reader], self._dataset.times[event]
        after = acts[slice(*acts["time"].searchsorted([time, time + AFTERMATH]))]
        seconds = min(after["dwell"][after["article"] == article].max(), LONGEST_SECONDS)
        return 1, float(seconds), self._sales.pop((reader, article), 0)

    def near_top(self, context: Context, trace: Trace, clicked: int) -> Mask:
        """Returns, by aim, whether the clicked article is among the best-scored candidates."""
        articles = trace.candidates.articles
        if clicked not in articles:
            return np.zeros(len(AIMS), bool)
        under = (context._replace(policy=policy) for policy in self._policies)
        added = np.array([corrections(each, articles, trace.features) for each in under])
        scores = trace.scores - added[AIMS.index(context.policy.aim)] + added
        return np.asarray((scores >= scores[:, articles == clicked]).sum(axis=1) <= TOP)

    def _pair(self, event: int) -> tuple[int, int]:
        return self._dataset.events.reader.item(event), self._dataset.signals["article"].item(event)
