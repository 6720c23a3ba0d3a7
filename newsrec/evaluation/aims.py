"""Compares the aims, by the clicks, reading time and subscriptions that each ranks near the top."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from newsrec.evaluation.estimates import RatioEstimate, ratio
from newsrec.training.decisions import AFTERMATH
from newsrec.training.replay.dataset import Dataset
from newsrec_core.arrays import Floats, Integers, Mask
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.policy import Aim, Policy
from newsrec_core.reading_times import LONGEST_SECONDS
from newsrec_core.slate import Trace
from ranking.aims import corrections

AIMS: tuple[Aim, ...] = get_args(Aim)
TOP = 3
MEASURES = "clicks", "reading time", "subscriptions"
FEWEST_CASES = 20  # of a measure, for an interval to mean anything


class AimTest:
    """What each of a dataset's clicks earned, and which aims would have led to it."""

    def __init__(self, dataset: Dataset, policy: Policy) -> None:
        self._dataset, self._policies = dataset, [replace(policy, aim=aim) for aim in AIMS]
        signals = dataset.signals
        sales = np.flatnonzero(
            signals["step"]["counts"] & (signals["family"] == EventType.SUBSCRIBE)
        )
        self._sales = {self._pair(event): signals["weight"].item(event) for event in sales.tolist()}

    def earned(self, event: int) -> tuple[float, float, float]:
        """Returns a click's part in each of `MEASURES`."""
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


@dataclass(frozen=True)
class AimComparison:
    clicks: int
    # By measure and then aim: what it earned, over what the aim of clicks did.
    ratios: dict[str, dict[Aim, RatioEstimate]]

    @classmethod
    def of(cls, earned: Floats, near_top: Mask, readers: Integers) -> "AimComparison":
        """Compares the aims that there is enough to judge by. The arrays have a row a click."""
        base = near_top[:, AIMS.index("clicks")]
        known = np.count_nonzero(earned[base], axis=0) >= FEWEST_CASES
        ratios = {
            measure: {
                aim: ratio(values * top, values * base, readers)
                for aim, top in zip(AIMS, near_top.T, strict=True)
                if {"time": known[1], "subscriptions": known[2]}.get(aim, True)
            }
            for measure, values, is_known in zip(MEASURES, earned.T, known, strict=True)
            if is_known
        }
        return cls(len(readers), ratios)

    def sentences(self) -> Sequence[str]:
        """Returns what each aim gains and costs beside that of clicks, a sentence each."""
        if len(self.ratios) < 2:
            return ["The log has too few reading times and subscriptions to compare aims by."]
        return [
            f"Aiming at {aim} rather than clicks: "
            + ", ".join(_change(measure, by_aim[aim]) for measure, by_aim in self.ratios.items())
            + "."
            for aim in self.ratios["clicks"]
            if aim != "clicks"
        ]


def _change(measure: str, found: RatioEstimate) -> str:
    value, low, high = (f"{each - 1:+z.1%}" for each in found)
    return f"{measure} {value} ({low} to {high})"
