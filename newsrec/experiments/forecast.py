"""Forecasts whose pages an experiment would change, and how long it would have to run."""

import math
from typing import NamedTuple

from newsrec.experiments import statistics
from newsrec.experiments.metrics import COLUMNS, metrics_of
from newsrec.experiments.units import readers
from newsrec.experiments.units.window import LOOK_BACK, Window
from newsrec.models.experiment_design import Arm, Design
from newsrec.policy.registry import placement_in, timeless_rules
from newsrec.policy.variants import Variants
from newsrec.rules.visits import recent_visits
from newsrec.storage.log import stretches
from newsrec_core.policy import Policy
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import DAY, HOUR

ENGINE_RUNS = 120
PAGES = 30_000  # of the latest, which stand for the site's traffic
SAMPLE = 500  # of their readers
POWER = 0.84  # standard errors beyond the boundary, for four chances in five
LONGEST_DAYS = 365


class Coverage(NamedTuple):
    arm: str
    changed: int
    tried: int

    @property
    def share(self) -> float | None:
        return self.changed / self.tried if self.tried else None


def coverage(design: Design, snapshot: Snapshot, policy: Policy, now: int) -> list[Coverage]:
    """Counts, for each arm, the recent readers whose next page would differ from the control's."""
    visits, variants = recent_visits(ENGINE_RUNS // len(design.arms), now), Variants()

    def pages_in(arm: Arm) -> list[object]:
        placement = placement_in({"": arm}, policy, timeless_rules(arm.with_rules))
        _, theirs, seen, external = variants.treatment(placement, snapshot)
        return [None if external else visit.slate(seen, theirs).articles for visit in visits]

    control = pages_in(design.arms[0])
    return [
        Coverage(
            arm.name, sum(a != b for a, b in zip(control, pages_in(arm), strict=True)), len(visits)
        )
        for arm in design.arms[1:]
    ]


def days_needed(design: Design, lift: float, now: int) -> float | None:
    """Estimates the days that the smallest arm needs to show this lift, at the latest traffic.

    Returns None if there is too little data. It assumes that each further day is as informative as
    the latest ones, though returning readers add less.
    """
    pages = stretches.latest_pages(PAGES)
    pages = pages.filter(pages["time"] > now - LOOK_BACK)
    everyone = pages["reader_id"].unique().sort()
    if len(everyone) < statistics.FEWEST_UNITS:
        return None
    since = pages["time"].sort()[0]
    window, sample = Window(since, since), everyone.shuffle(seed=0).head(SAMPLE)
    rows = readers.measured(sample.to_list(), window, None).select(COLUMNS).to_numpy()
    moments, weights = rows.T @ rows, metrics_of("reader")[design.goal].weights(window.day_of(now))
    if len(rows) < statistics.FEWEST_UNITS or not statistics.value_of(moments, *weights):
        return None
    found = statistics.estimate(
        moments, moments, *weights, len(rows) >= statistics.FEWEST_TO_ADJUST
    )
    readers_a_day = design.traffic * len(everyone) * DAY / max(now - since, HOUR)
    spread = 1 / design.arms[0].share + 1 / min(arm.share for arm in design.arms[1:])
    in_a_day = found.variance / found.value**2 * len(rows) * spread / readers_a_day
    alpha = statistics.ALPHA / (len(design.arms) - 1)
    for days in range(1, LONGEST_DAYS + 1):
        reach = statistics.critical_value(in_a_day / days, alpha) + POWER
        if abs(math.log1p(lift)) >= reach * math.sqrt(in_a_day / days):
            return days
    return math.inf
