"""An experiment's metrics. Each is one sum over an arm's units, divided by another."""

from typing import Literal, NamedTuple

import numpy as np

from newsrec.models.experiment_design import Unit
from newsrec_core.arrays import Floats

_OUTCOMES = (
    *("served", "clicks", "engaged", "reads", "likes", "follows", "mutuals"),
    *("active_days", "returned", "seconds", "dislikes", "unsubscribes", "push_opt_outs", "blocks"),
    *("walls", "registrations", "subscriptions"),
)
# From before the experiment, each with a cap, so that no crawler steers the regression.
EARLIER = {
    "earlier_served": 2000,
    "earlier_clicks": 200,
    "earlier_reads": 500,
    "earlier_likes": 100,
    "earlier_days": 100,
    "earlier_seconds": 50_000,
    "earlier_follows": 1000,
}
# Stored counts depend on this order, so a change needs a migration.
COLUMNS = ("one", "entry_day", *_OUTCOMES, *EARLIER)
AT = {name: place for place, name in enumerate(COLUMNS)}

_DAYS = "days"  # that a unit has been in the experiment, which grow with no event


class Metric(NamedTuple):
    words: str
    kind: Literal["leading", "business", "negative"]
    above: str
    below: str = "one"
    is_share: bool = False

    @property
    def is_negative(self) -> bool:
        return self.kind == "negative"

    def weights(self, today: int) -> tuple[Floats, Floats]:
        """Returns the columns' weights in the numerator and denominator. Days count from 0."""
        unit = np.eye(len(COLUMNS))
        days = (today + 1) * unit[AT["one"]] - unit[AT["entry_day"]]
        return unit[AT[self.above]], days if self.below == _DAYS else unit[AT[self.below]]


_ALL = {
    "click_rate": Metric("click rate", "leading", "clicks", "served", is_share=True),
    "engaged_reads": Metric("engaged reads", "leading", "engaged", "served", is_share=True),
    "reads": Metric("reads", "leading", "reads"),
    "likes": Metric("likes", "leading", "likes"),
    "follows": Metric("follows", "leading", "follows"),
    "mutual_follows": Metric("mutual follows", "leading", "mutuals"),
    "walls": Metric("walls met", "leading", "walls"),
    "registrations": Metric("registrations", "business", "registrations"),
    "subscriptions": Metric("subscriptions", "business", "subscriptions"),
    "daily_active": Metric("daily active readers", "business", "active_days", _DAYS, is_share=True),
    "return_rate": Metric("return rate", "business", "returned", is_share=True),
    "time_spent": Metric("time spent", "business", "seconds"),
    "dislikes": Metric("dislikes", "negative", "dislikes"),
    "unsubscribes": Metric("unsubscribes", "negative", "unsubscribes"),
    "push_opt_outs": Metric("push opt-outs", "negative", "push_opt_outs"),
    "blocks": Metric("blocks", "negative", "blocks"),
}
_EARNED = ("walls", "registrations", "subscriptions")
# The first is the usual goal.
_BY_UNIT = {
    "reader": tuple(_ALL),
    "article": ("reads", "likes", *_EARNED, "time_spent", "dislikes"),
    "author": ("reads", "likes", "follows", *_EARNED, "time_spent", "dislikes", "blocks"),
    "account": (
        *("follows", "mutual_follows", "reads", "likes"),
        *("daily_active", "return_rate", "time_spent", "blocks"),
    ),
}


def metrics_of(unit: Unit) -> dict[str, Metric]:
    return {name: _ALL[name] for name in _BY_UNIT[unit]}
