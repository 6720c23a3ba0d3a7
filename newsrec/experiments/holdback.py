"""The holdback that measures what recommendations add: a few readers get the hot list instead."""

from newsrec.audit.entries import Actor
from newsrec.base import clock
from newsrec.base.time import as_datetime
from newsrec.experiments import lifecycle
from newsrec.models import Experiment
from newsrec.models.experiment_design import Arm, Design
from newsrec.policy import overrides
from newsrec.storage import sql

SHARE = 0.1  # any fewer, and a small site would wait months for an answer
_DESIGN = Design(
    arms=(Arm("hot list", SHARE, {"personalise": False}), Arm("personal picks", 1 - SHARE)),
    holdback=True,
    goal="reads",
    note="What personal picks add to the hot list.",
)


def unended() -> Experiment | None:
    """Returns the holdback that is running or paused. There is at most one."""
    return next((each for each in lifecycle.unended() if each.plan.holdback), None)


def start(actor: Actor) -> bool:
    """Starts the holdback, and returns False if there is one already."""
    with sql.writing():
        if unended():
            return False
        name = f"holdback-{as_datetime(clock.now()):%Y-%m-%d}"
        taken = set(Experiment.objects.filter(name__startswith=name).values_list("name", flat=True))
        names = [name, *(f"{name}-{number + 2}" for number in range(len(taken)))]
        return lifecycle.put(actor, next(each for each in names if each not in taken), _DESIGN)


def is_impersonal(arm: Arm) -> bool:
    return overrides.parsed(arm.settings).get("personalise") is False
