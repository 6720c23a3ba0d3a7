"""An experiment's figures, from its count."""

from dataclasses import dataclass
from typing import NamedTuple

from newsrec.experiments import modules, statistics
from newsrec.experiments.metrics import AT, Metric, metrics_of
from newsrec.experiments.modules import ModuleResults
from newsrec.experiments.statistics import ArmComparison
from newsrec.experiments.unit_stats import moments_of
from newsrec.experiments.units.window import Window
from newsrec.models import Experiment, ExperimentCount
from newsrec.models.experiment_design import GUARD, Arm, Design


class Results(NamedTuple):
    arm: Arm
    units: int
    metrics: dict[str, ArmComparison]
    paused_for: str | None = None  # the metric whose guard it passed


@dataclass(frozen=True)
class ExperimentReport:
    experiment: Experiment
    design: Design
    metrics: dict[str, Metric]
    arms: list[Results]  # the control first
    as_of: int | None
    mismatched: bool
    untied: bool  # readers read, and no read names its page
    unreported: bool  # an external arm's reads came with no impressions
    modules: dict[str, list[ModuleResults]]  # by name, the most served first

    def past_guards(self) -> list[tuple[Results, str]]:
        """Returns the arms that are surely past a guard and not yet paused, each with the metric.

        Where the control is held back, the other arm is the site itself: a pause spares nobody.
        """
        if self.design.holdback or self.design.unit != "reader":
            return []
        guards = {name: GUARD for name, each in self.metrics.items() if each.is_negative}
        return [
            (each, name)
            for each in self.arms[1:]
            for name, guard in (guards | dict(self.design.guards)).items()
            if guard is not None and not each.paused_for and (each.metrics[name].low or 0) > guard
        ]


def report_of(experiment: Experiment) -> ExperimentReport:
    count = ExperimentCount.objects.filter(experiment=experiment).first() or ExperimentCount()
    design, window = experiment.plan, Window.of(experiment)
    today = window.day_of(min(count.as_of or window.since, window.until))
    metrics, moments = metrics_of(design.unit), [moments_of(count, arm.name) for arm in design.arms]
    weights = {name: metric.weights(today) for name, metric in metrics.items()}
    alpha = statistics.ALPHA / (len(design.arms) - 1)

    def results(arm: Arm, place: int) -> Results:
        # The control goes on, so a paused arm can be compared only as it stood then.
        if paused := experiment.paused_arms.get(arm.name):
            then = {name: ArmComparison(*each) for name, each in paused["metrics"].items()}
            return Results(arm, paused["units"], then, paused["metric"])
        found = {
            name: statistics.compare(moments[0], moments[place], *pair, alpha)
            if place
            else ArmComparison(statistics.value_of(moments[0], *pair), 0.0, 0.0, 0.0, 0.0)
            for name, pair in weights.items()
        }
        return Results(arm, round(moments[place][0, 0]), found)

    arms = [results(arm, place) for place, arm in enumerate(design.arms)]
    live = [each for each in arms if not each.paused_for]
    mismatched = statistics.is_mismatched([a.units for a in live], [a.arm.share for a in live])
    reads, clicks = (sum(each[0, AT[name]] for each in moments) for name in ("reads", "clicks"))
    untied = bool(design.unit == "reader" and reads and not clicks)
    unreported = any(each.arm.external and each.metrics["click_rate"].value == 1 for each in arms)
    by_module = modules.results_of(count, experiment)
    return ExperimentReport(
        experiment, design, metrics, arms, count.as_of, mismatched, untied, unreported, by_module
    )
