"""Names a report's figures on the desk, and spells them and their changes."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from newsrec.reports.figures import Figures
from newsrec.reports.periods import Period
from newsrec.web.desk.charts import SvgChart, chart
from newsrec.web.desk.templatetags.desk import duration, lift, number, percent

TIMES_SPELLED_FROM = 10  # a greater rise is clearer as a multiple than in per cent


class Shown(NamedTuple):
    title: str
    value: str
    before: str
    change: str  # empty if there is nothing to compare


class Figure(NamedTuple):
    name: str  # in `Figures`
    title: str
    spell: Callable[[float | None], str] = number
    meaning: str = ""  # only one that has this is drawn, and is shown even if it is always 0
    units: tuple[int, ...] = ()  # that a chart's scale may be round in, the largest first

    def shown(self, figures: Figures, before: Figures) -> Shown:
        value, earlier = getattr(figures, self.name), getattr(before, self.name)
        change = _change(value / earlier) if earlier and value is not None else ""
        return Shown(self.title, self.spell(value), self.spell(earlier), change)

    def drawn(self, period: Period, steps: Mapping[str, Sequence[Figures | None]]) -> SvgChart:
        """Returns a chart with a line for each list of steps."""
        lines = {name: [getattr(s, self.name, None) for s in each] for name, each in steps.items()}
        most = max(value or 0 for line in lines.values() for value in line)
        if unit := next((each for each in self.units if each <= most), None):
            lines = {name: [v and v / unit for v in line] for name, line in lines.items()}
        return chart(period, lines, lambda value: self.spell(value and value * (unit or 1)))


def _change(ratio: float) -> str:
    return f"×{ratio:,.0f}" if ratio >= TIMES_SPELLED_FROM else lift(ratio - 1)


def _total_time(seconds: float | None) -> str:
    hours = (seconds or 0) / 3600
    spelled = f"{hours:,.{int(hours < 100)}f}".removesuffix(".0")
    return f"{spelled} h" if hours >= 1 else duration(seconds)


FIGURES = (
    Figure("served", "Served", meaning="articles on pages"),
    Figure("seen", "Seen", meaning="came into view"),
    Figure("clicks", "Clicks"),
    Figure("click_rate", "Click rate", percent, "of those served"),
    Figure("reads", "Reads", meaning="from a page or not"),
    Figure("visitor_reads", "Without consent"),
    Figure("reading_seconds", "Reading time", _total_time, "in all", (3600, 60)),
    Figure("seconds_per_read", "Per read", duration),
    Figure("subscriptions", "Subscriptions", meaning="without renewals"),
    Figure("registrations", "Registrations"),
    Figure("paywalls", "Walls"),
)
