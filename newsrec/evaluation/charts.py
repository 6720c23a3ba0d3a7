"""Bar charts, as the shares of a width that the template draws."""

from collections.abc import Mapping
from typing import NamedTuple

from newsrec.evaluation.estimates import RatioEstimate
from newsrec.evaluation.predictions import OURS


class ReportBar(NamedTuple):
    label: str
    figure: str
    interval: str
    margin: str  # empty if there is no interval
    widths: RatioEstimate  # in percent
    ours: bool


class ReportChart(NamedTuple):
    title: str
    note: str
    bars: list[ReportBar]


def chart(
    title: str, values: Mapping[str, RatioEstimate | float], spec: str, note: str = ""
) -> ReportChart:
    """Returns a bar chart. `spec` formats a value, as in `.0%`. A bare number has no interval."""
    estimates = {
        label: value if isinstance(value, RatioEstimate) else RatioEstimate(value, value, value)
        for label, value in values.items()
    }
    full = max((estimate.high for estimate in estimates.values()), default=0) or 1
    bars = [
        ReportBar(
            label,
            format(estimate.value, spec),
            f"{estimate.low:{spec}} to {estimate.high:{spec}}",
            format(estimate.high - estimate.value, spec) if estimate.low < estimate.high else "",
            RatioEstimate(*(round(100 * max(0, end) / full, 1) for end in estimate)),
            label == OURS or OURS not in values,
        )
        for label, estimate in estimates.items()
    ]
    return ReportChart(title, note, bars)
