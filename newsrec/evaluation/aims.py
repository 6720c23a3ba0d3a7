"""Finds what each click earned, and which aims had ranked its article near the top."""

from dataclasses import replace
from typing import get_args

import numpy as np

from newsrec.training.decisions import AFTERMATH
from newsrec.training.replay.dataset import Dataset
from newsrec_core.arrays import Mask
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.policy import Aim
from newsrec_core.reading_times import LONGEST_SECONDS
from newsrec_core.slate import Trace
from ranking.aims import corrections

AIMS: tuple[Aim, ...] = get_args(Aim)
TOP = 3
MEASURES = "clicks", "reading time", "subscriptions"


class Earnings:
    """What the clicks of one dataset earned, and so which aims it can judge."""

    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        signals = dataset.signals
        sales = np.flatnonzero(
            signals["step"]["counts"] & (signals["family"] == EventType.SUBSCRIBE)
        )
        self._sales = {self._pair(event): signals["weight"].item(event) for event in sales.tolist()}
        is_logged = {"time": dataset.events.acts["dwell"].any(), "subscriptions": bool(self._sales)}
        judged = tuple(aim for aim in AIMS if is_logged.get(aim, True))
        self.aims = judged if any(is_logged.values()) else ()

    def of(self, event: int) -> tuple[float, float, float]:
        """Returns a click's part in each of `MEASURES`. A subscription is given out only once."""
        reader, article = self._pair(event)
        acts, time = self._dataset.acts[reader], self._dataset.times[event]
        after = acts[slice(*acts["time"].searchsorted([time, time + AFTERMATH]))]
        seconds = min(after["dwell"][after["article"] == article].max(), LONGEST_SECONDS)
        return 1, float(seconds), self._sales.pop((reader, article), 0)

    def _pair(self, event: int) -> tuple[int, int]:
        return self._dataset.events.reader.item(event), self._dataset.signals["article"].item(event)


def near_top(context: Context, trace: Trace, clicked: int, judged: tuple[Aim, ...]) -> Mask:
    """Returns, by aim, whether it is judged and has the clicked article among its best-scored."""
    articles, found = trace.candidates.articles, np.zeros(len(AIMS), bool)
    if judged and clicked in articles:
        plain = trace.scores - corrections(context, articles, trace.features)
        for aim in judged:
            under = context._replace(policy=replace(context.policy, aim=aim))
            scores = plain + corrections(under, articles, trace.features)
            found[AIMS.index(aim)] = (scores >= scores[articles == clicked]).sum() <= TOP
    return found
