"""Names a report's figures on the desk, and spells them and their changes."""

from collections.abc import Callable
from typing import NamedTuple

from newsrec.reports.figures import Figures
from newsrec.web.desk.templatetags.desk import duration, lift, number, percent


class Shown(NamedTuple):
    value: str
    before: str
    change: str  # empty if there is nothing to compare


class Figure(NamedTuple):
    name: str  # in `Figures`
    title: str
    spell: Callable[[float | None], str] = number
    meaning: str = ""  # only one that has this is drawn, and is shown even if it is always 0

    def shown(self, figures: Figures, before: Figures) -> Shown:
        value, earlier = getattr(figures, self.name), getattr(before, self.name)
        change = lift(value / earlier - 1) if earlier and value is not None else ""
        return Shown(self.spell(value), self.spell(earlier), change)


def _total_time(seconds: float | None) -> str:
    hours = (seconds or 0) / 3600
    return f"{hours:,.{int(hours < 100)}f} h" if hours >= 1 else duration(seconds)


FIGURES = (
    Figure("served", "Served", meaning="articles on pages"),
    Figure("seen", "Seen", meaning="came into view"),
    Figure("clicks", "Clicks"),
    Figure("click_rate", "Click rate", percent, "of those served"),
    Figure("reads", "Reads", meaning="from a page or not"),
    Figure("visitor_reads", "Without consent"),
    Figure("reading_seconds", "Reading time", _total_time, "in all"),
    Figure("seconds_per_read", "Per read", duration),
    Figure("paywalls", "Walls"),
    Figure("registrations", "Registrations"),
    Figure("subscriptions", "Subscriptions", meaning="without renewals"),
)
