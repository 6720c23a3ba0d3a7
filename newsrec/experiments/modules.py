"""An experiment's click rate in each module of its layouts.

A count holds, by module and arm, the moments of just the columns that a click rate needs.
"""

from typing import NamedTuple

import numpy as np

from newsrec.experiments import statistics
from newsrec.experiments.metrics import AT, COLUMNS, metrics_of
from newsrec.experiments.statistics import ArmComparison
from newsrec.models import Experiment, ExperimentCount
from newsrec_core.arrays import Floats

MOST_MODULES = 100  # the first that a count meets, since any visitor of a widget can name one
_KEPT = [AT[name] for name in ("one", "served", "clicks")]


class ModuleResults(NamedTuple):
    arm: str
    units: int  # the readers who were served the module
    served: int
    clicks: int
    click_rate: ArmComparison


def add(
    count: ExperimentCount, arm: str, modules: dict[str, list[int]], sign: int
) -> dict[str, list[int]]:
    """Adds a reader's servings and clicks by module, or takes them out. Returns those kept."""
    counted = {}
    for name, figures in modules.items():
        if name in count.modules or len(count.modules) < MOST_MODULES:
            arms, row = count.modules.setdefault(name, {}), [1, *figures]
            arms[arm] = (np.array(arms.get(arm, 0)) + sign * np.outer(row, row)).tolist()
            counted[name] = figures
    return counted


def results_of(count: ExperimentCount, experiment: Experiment) -> dict[str, list[ModuleResults]]:
    """Returns each module's results by arm, the control first. The most served module leads.

    The chance of error is divided among the modules too, so that no look through them misleads.
    A paused arm isn't compared, as the control has gone on without it.
    """
    arms = [arm.name for arm in experiment.plan.arms]
    weights = metrics_of("reader")["click_rate"].weights(0)
    alpha = statistics.ALPHA / (len(arms) - 1) / max(1, len(count.modules))

    def results(module: str, arm: str) -> ModuleResults:
        control, own = (_moments(count, module, name) for name in (arms[0], arm))
        rate = ArmComparison(statistics.value_of(own, *weights))
        if arm != arms[0] and arm not in experiment.paused_arms:
            rate = statistics.compare(control, own, *weights, alpha)
        units, served, clicks = map(round, own[0, _KEPT].tolist())
        return ModuleResults(arm, units, served, clicks, rate)

    found = {module: [results(module, arm) for arm in arms] for module in sorted(count.modules)}
    served = {module: sum(each.served for each in found[module]) for module in found}
    return {name: found[name] for name in sorted(found, key=lambda n: -served[n]) if served[name]}


def _moments(count: ExperimentCount, module: str, arm: str) -> Floats:
    moments = np.zeros((len(COLUMNS), len(COLUMNS)))
    moments[np.ix_(_KEPT, _KEPT)] = count.modules[module].get(arm, 0)
    return moments
