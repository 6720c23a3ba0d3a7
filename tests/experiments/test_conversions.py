"""Walls, registrations and subscriptions as an experiment's metrics."""

import numpy as np
from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from newsrec.base import clock
from newsrec.experiments.metrics import AT
from newsrec.models import Experiment, ExperimentCount, ExperimentUnit
from tests.experiments.running import by_arm, event, placed, report, start
from tests.experiments.test_receivers import HELD, held_among

NEW = ("walls", "registrations", "subscriptions")


def totals(site, name):
    return [round(arm[name]["value"] * arm["readers"]) for arm in by_arm(site).values()]


def test_a_reader_subscribes_once_however_often_it_is_reported(site):
    site.stock(3)
    start(site, goal="subscriptions")
    ann, bob, *_ = sorted(placed(50)["new"])
    page, _ = site.page(ann), site.page(bob)
    site.send(event(ann, page, "paywall"), event(ann, page, "paywall", place=1))
    site.send(*({"reader_id": ann, "type": kind} for kind in ("register", "subscribe") * 2))
    new = by_arm(site)["new"]
    assert [new[name]["value"] for name in (*NEW, "likes", "reads")] == [1, 0.5, 0.5, 0, 0]
    assert "subscriptions" in report(site)["verdict"]


def test_an_article_has_the_credit_until_a_later_read_arrives(site, pass_time):
    ids = site.stock(20)
    start(site, unit="article", arms=HELD, goal="subscriptions")
    held = held_among("article", ids)
    hidden, shown, now = min(held), min(set(ids) - held), clock.now()
    pass_time(1000)
    site.send({"reader_id": "ann", "article_id": shown, "type": "read", "time": now + 1})
    assert totals(site, "subscriptions") == [0, 0]
    site.send({"reader_id": "ann", "type": "subscribe"}, ("bob", shown, "subscribe"))
    assert totals(site, "subscriptions") == [0, 2]
    site.send({"reader_id": "ann", "article_id": hidden, "type": "read", "time": now + 2})
    site.send(("cy", hidden, "paywall"))
    assert (totals(site, "subscriptions"), totals(site, "walls")) == ([1, 1], [1, 0])


def test_a_count_from_before_these_metrics_goes_on(site):
    site.stock(3)
    start(site)
    ann = min(placed(50)["new"])
    site.send({"reader_id": ann, "article_id": "a000", "type": "read", "time": clock.now() - 9000})
    site.send(event(ann, site.page(ann)))
    before, count, unit = by_arm(site), ExperimentCount.objects.get(), ExperimentUnit.objects.get()
    executor, places = MigrationExecutor(connection), [AT[name] for name in NEW]
    [(_, its)] = (node for node in executor.loader.graph.nodes if "conversion_metrics" in node[1])
    narrow = np.delete(np.delete(count.moments["new"], places, 0), places, 1)
    ExperimentCount.objects.update(moments={"new": narrow.tolist()})
    ExperimentUnit.objects.update(row=np.delete(np.frombuffer(unit.row, "<i4"), places).tobytes())
    paused = {"units": 1, "metric": "dislikes", "metrics": {"dislikes": [1.0]}}
    Experiment.objects.update(paused_arms={"new": paused})

    executor.loader.get_migration("newsrec", its).operations[0].code(apps, None)
    assert ExperimentCount.objects.get().moments == count.moments
    assert bytes(ExperimentUnit.objects.get().row) == bytes(unit.row)
    assert Experiment.objects.get().paused_arms["new"]["metrics"].keys() == {"dislikes", *NEW}
    Experiment.objects.update(paused_arms={})
    assert by_arm(site) == before
