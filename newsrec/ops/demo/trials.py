"""The demo's holdback and headline tests. The site counts them as it would any others."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from newsrec.audit.entries import Actor
from newsrec.experiments import lifecycle as experiments
from newsrec.headlines import lifecycle, watcher
from newsrec.models import AuditEntry, Experiment, HeadlineTest
from newsrec.models.experiment_design import Arm, Design
from newsrec.ops.demo.audience import HeadlineEffect
from newsrec.ops.demo.places import HELD_BACK
from newsrec.storage import articles

THE_DEMO = Actor("the demo", AuditEntry.Via.JOB, is_admin=True)
HOLDBACK = "Simulated holdback"
_NOTE = (
    "These readers are simulated, and their past pages were made up, so the lift is no measure of "
    "newsrec. Only simulated readers get the hot list: you get personal picks in either arm."
)


def start_holdback(time: int) -> None:
    """Starts the holdback as of a past time, before that time's pages are logged.

    The simulation asks for the hot list itself. A setting would give it to some who try the demo.
    """
    arms = Arm(HELD_BACK, 0.2), Arm("personal picks", 0.8)
    experiments.put(THE_DEMO, HOLDBACK, Design(arms, holdback=True, goal="reads", note=_NOTE))
    Experiment.objects.filter(name=HOLDBACK).update(started_at=time, since=time)


def headline_effects() -> dict[str, HeadlineEffect]:
    variants = (variant for each in variants_by_article().values() for variant in each)
    return {each["title"]: HeadlineEffect(each["pull"], each["stay"]) for each in variants}


class PastHeadlineTests:
    """Runs each test from its article's publication, while the past is simulated in steps.

    A test starts now and is backdated only afterwards, or it would run out of time at once.
    """

    def __init__(self) -> None:
        found = articles.by_id(variants_by_article()).values()
        self._waiting = sorted(found, key=lambda document: document["published_at"])
        self._running: dict[int, int] = {}  # by test: when it started

    def catch_up(self, time: int) -> None:
        """Counts what is logged up to this time, and ends and starts the tests that are due."""
        watcher.catch_up()
        for test, started_at in list(self._running.items()):
            if time >= started_at + lifecycle.LONGEST:
                self._backdate(test)
                watcher.catch_up()
            if HeadlineTest.objects.filter(pk=test, ended_at__isnull=False).update(ended_at=time):
                self._backdate(test)
                del self._running[test]
        while self._waiting and self._waiting[0]["published_at"] <= time:
            document = self._waiting.pop(0)
            if lifecycle.latest(document) is None and not lifecycle.is_off_the_lists(document):
                variants = lifecycle.named(variants_by_article()[document["_id"]])
                self._running[lifecycle.start(THE_DEMO, document, variants)[0].pk] = time

    def finish(self) -> None:
        for test in self._running:
            self._backdate(test)

    def _backdate(self, test: int) -> None:
        HeadlineTest.objects.filter(pk=test).update(started_at=self._running[test])


@cache
def variants_by_article() -> dict[str, list[dict[str, Any]]]:
    return tomllib.loads((files("newsrec.ops.demo") / "headlines.toml").read_text("utf-8"))
