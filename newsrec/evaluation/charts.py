"""Bar charts, as the shares of a width that the template draws."""

from collections.abc import Mapping
from typing import NamedTuple

from newsrec.evaluation.estimates import Estimate
from newsrec.evaluation.guesses import OURS


class Bar(NamedTuple):
    label: str
    figure: str
    interval: str
    margin: str  # empty if there is no interval
    widths: Estimate  # in percent
    ours: bool


class Chart(NamedTuple):
    title: str
    note: str
    bars: list[Bar]


def chart(title: str, values: Mapping[str, Estimate | float], spec: str, note: str = "") -> Chart:
    """Returns a bar chart. `spec` formats a value, as in `.0%`. A bare number has no interval."""
    estimates = {
        label: value if isinstance(value, Estimate) else Estimate(value, value, value)
        for label, value in values.items()
    }
    full = max((estimate.high for estimate in estimates.values()), default=0) or 1
    bars = [
        Bar(
            label,
            format(estimate.value, spec),
            f"{estimate.low:{spec}} to {estimate.high:{spec}}",
            format(estimate.high - estimate.value, spec) if estimate.low < estimate.high else "",
            Estimate(*(round(100 * max(0, end) / full, 1) for end in estimate)),
            label == OURS or OURS not in values,
        )
        for label, estimate in estimates.items()
    ]
    return Chart(title, note, bars)
