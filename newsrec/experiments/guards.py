"""Keeps experiments' counts up to date, and pauses an arm that has breached a guard."""

from time import monotonic

from django.db.models import Q

from newsrec.experiments import changed_units, lifecycle
from newsrec.experiments.counting import CountUpdater
from newsrec.experiments.report import report_of
from newsrec.experiments.units.window import Window
from newsrec.models import Experiment, ExperimentCount, ExperimentUnit
from newsrec.storage import exposure_queue
from newsrec_core.time import HOUR

TURN_SECONDS = 12  # for all experiments, since the minute's other work waits meanwhile
LATE_EVENTS = HOUR  # how long after its end an experiment still counts events
HOURS_KEPT = 48  # of hourly history; before that, each day keeps its last figures
DELETED_AT_ONCE = 20_000


def catch_up(time: int) -> str:
    counts = ExperimentCount.objects.filter(closed=False).select_related("experiment")
    waiting = [(count.experiment, count) for count in counts if count.experiment]
    behind = 0
    if waiting:
        exposure_queue.drain()
        until = changed_units.latest_marks()
    for experiment, count in waiting:
        deadline = monotonic() + TURN_SECONDS / len(waiting)
        if all(monotonic() < deadline for _ in CountUpdater(experiment, count, time).steps(until)):
            _review(experiment, count, time)
        else:
            behind += 1
    _tidy()
    return f"Experiments up to date: {len(waiting) - behind} of {len(waiting)}"


def _review(experiment: Experiment, count: ExperimentCount, time: int) -> None:
    report, window = report_of(experiment), Window.of(experiment)
    if experiment.state == Experiment.State.RUNNING:
        for results, metric in report.past_guards():
            lifecycle.pause_arm(experiment, results, metric)
    now = min(time, window.until)
    goals = {each.arm.name: each.metrics[report.design.goal] for each in report.arms}
    latest = {}
    for at, figures in (*count.history, (now, goals)):
        recent = at > now - HOURS_KEPT * HOUR
        latest[(at // HOUR, None) if recent else (None, window.day_of(at))] = at, figures
    closed = time > window.until + LATE_EVENTS
    ExperimentCount.objects.filter(pk=count.pk).update(history=[*latest.values()], closed=closed)


def _tidy() -> None:
    finished = ExperimentCount.objects.filter(Q(experiment=None) | Q(closed=True))
    stale = ExperimentUnit.objects.filter(count__in=finished).values("pk")[:DELETED_AT_ONCE]
    if not ExperimentUnit.objects.filter(pk__in=stale).delete()[0]:
        finished.filter(experiment=None).delete()
