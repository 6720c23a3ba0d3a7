"""Says what each aim gains and costs, in lines for the terminal and in charts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsrec.evaluation.aims import AIMS, MEASURES
from newsrec.evaluation.charts import ReportChart, chart
from newsrec.evaluation.estimates import RatioEstimate, ratio
from newsrec.evaluation.predictions import Prediction

FEWEST_CASES = 20  # of a measure, for an interval to mean anything


@dataclass(frozen=True)
class AimComparison:
    top: str  # which top three it is about
    # By measure and then aim: what it earned, over what the aim of clicks did.
    ratios: dict[str, dict[str, RatioEstimate]]

    def lines(self) -> list[str]:
        return [f"Beside the aim of clicks, in {self.top}:"] + [
            f"  {aim}: " + ", ".join(_change(name, by[aim]) for name, by in self.ratios.items())
            for aim in self.ratios["clicks"]
            if aim != "clicks"
        ]

    def charts(self) -> list[ReportChart]:
        return [
            chart(name.capitalize(), by, ".1%", f"In {self.top}")
            for name, by in self.ratios.items()
        ]


def compared(every: Sequence[Prediction], on_pages: Sequence[Prediction]) -> list[AimComparison]:
    """Returns the comparisons in which there is more than clicks to judge the aims by."""
    both = (
        AimComparison("the top three of all articles", _ratios(every, of_page=False)),
        AimComparison("the top three of the pages seen", _ratios(on_pages, of_page=True)),
    )
    return [each for each in both if len(each.ratios) > 1]


def _ratios(clicks: Sequence[Prediction], *, of_page: bool) -> dict[str, dict[str, RatioEstimate]]:
    if not clicks:
        return {}
    earned = np.array([np.multiply(p.earned, p.weight if of_page else 1) for p in clicks])
    near_top = np.array([p.near_top_of_page if of_page else p.near_top for p in clicks])
    readers, base = np.array([p.reader for p in clicks]), near_top[:, AIMS.index("clicks")]
    known = np.count_nonzero(earned[base], axis=0) >= FEWEST_CASES
    is_judged = {"time": known[1], "subscriptions": known[2]}
    return {
        measure: {
            aim: ratio(values * top, values * base, readers)
            for aim, top in zip(AIMS, near_top.T, strict=True)
            if is_judged.get(aim, True)
        }
        for measure, values, is_known in zip(MEASURES, earned.T, known, strict=True)
        if is_known
    }


def _change(measure: str, found: RatioEstimate) -> str:
    value, low, high = (f"{each - 1:+z.1%}" for each in found)
    return f"{measure} {value} ({low} to {high})"
