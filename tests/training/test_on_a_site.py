"""Training, serving and rolling back, on real stores."""

from dataclasses import replace

import polars as pl
import pytest

from benchmarks.world import START, World
from newsrec import celery
from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.base.errors import UserError
from newsrec.engine import FEATURES, recommend
from newsrec.models import JobRun
from newsrec.scheduling.queues import BATCH
from newsrec.storage import rankers
from newsrec.storage.log import exposures
from newsrec.training import trainer
from newsrec.training.replay.site_dataset import dataset_from_log
from newsrec.training.replay.timeline import Timeline
from newsrec_core.forest import Forest
from newsrec_core.network import Network
from newsrec_core.query import Query
from newsrec_core.ranker import Ranker
from newsrec_core.time import DAY

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def articles_and_reads():
    world = World.of()
    reads = world.log(5000).filter(type="read")
    return world.articles(), reads


@pytest.fixture
def live_until(site, articles_and_reads, tmp_path, monkeypatch):
    """Moves the clock to the end of that day, and imports the reads up to then."""
    articles, reads = articles_and_reads

    def move(day):
        monkeypatch.setattr(clock, "now", lambda: START + day * DAY)
        files = {"articles": articles, "events": reads.filter(pl.col("time") < clock.now())}
        for kind, rows in files.items():
            rows.write_parquet(tmp_path / "rows.parquet")
            site.run("import", kind, tmp_path / "rows.parquet")
        site.settle()

    return move


def serving_version(site):
    """As the record of a served page has it."""
    site.settle()
    site.page("visitor")
    site.settle()
    [(_, page)] = exposures.after(exposures.last_sequence() - 1, 1)
    return int(page.policy.partition("/")[2])


def test_beats_task_switches_to_a_model_once_there_is_enough_to_learn_from(site, live_until):
    assert celery.app.conf.beat_schedule["newsrec.tasks.train_model"]["options"]["queue"] == BATCH
    site.stock(3)
    celery.app.tasks["newsrec.tasks.train_model"]()
    assert serving_version(site) == 0
    live_until(3)
    celery.app.tasks["newsrec.tasks.train_model"]()
    assert serving_version(site) == 1
    celery.app.tasks["newsrec.tasks.train_model"]()
    assert (
        JobRun.objects.filter(job="model").latest("id").outcome
        == "No training is due, and model 1 is live"
    )


def test_a_worse_model_is_kept_on_record_and_never_serves(site, live_until, monkeypatch):
    live_until(2)
    site.run("job", "model")
    model, gains = (
        site.state.site_cache.refreshed().snapshot.model,
        pl.zeros(len(FEATURES), eager=True),
    )
    worse = replace(model, forest=replace(model.forest, leaves=-model.forest.leaves), network=None)
    monkeypatch.setattr(trainer, "fit", lambda *_: (worse, gains.to_numpy()))
    live_until(3)
    assert "Model 2 is rejected" in site.run("job", "model")
    assert serving_version(site) == 1


def test_rolling_back_goes_through_each_earlier_model_to_the_weighted_score(site):
    site.stock(40)
    record = {"trained_at": 0, "examples": 1, "score": 1, "serving_score": 1}
    for status in (rankers.LIVE, rankers.REJECTED, rankers.LIVE):
        rankers.save(Ranker(Forest.blank(1)), FEATURES, record | {"status": status})
    assert serving_version(site) == 3
    assert (site.run("model", "rollback"), serving_version(site)) == ("Model 1 serves.\n", 1)
    statuses = [line.split("\t")[1] for line in site.run("model", "list").splitlines()]
    assert statuses == ["rolled back", "rejected", "serving"]
    site.run("model", "rollback")
    assert serving_version(site) == 0
    with pytest.raises(UserError, match="No model is serving"):
        site.run("model", "rollback")


def test_a_stored_model_finds_its_features_by_name_and_retires_if_one_is_gone(site):
    model = Ranker(Forest.blank(1), Network.blank())
    version = rankers.save(model, ["hours_old"], {"status": rankers.LIVE})
    loaded = rankers.load(version, ["added", "hours_old"])
    assert {*loaded.forest.splits.flat} == {*loaded.network.inputs.rows} == {1}
    assert rankers.load(version, ["added"]) is None


def test_replay_gives_the_page_that_the_site_serves(site, live_until, configure):
    configure(fresh_share=0)
    live_until(3)
    site.run("job", "model")
    site.settle()
    timeline, now = Timeline(dataset_from_log(), policy()), clock.now()
    snapshot = replace(timeline.snapshot_at(now), model=site.state.site_cache.snapshot.model)
    assert snapshot.model
    for reader in ("r1", "r2", "r3", "stranger"):
        slate, _ = recommend(Query(timeline.reader_at(reader, now), now), snapshot, policy())
        replayed = [snapshot.catalogue.articles[number].id for number in slate.articles]
        assert site.ids(reader, peek=True) == replayed


def test_a_site_that_reports_no_impressions_learns_from_the_pages_that_it_served(site):
    site.stock(12)
    page = site.ids("ann")
    site.send(("ann", page[3], "read"))
    dataset = dataset_from_log()
    [decision] = trainer.decisions(dataset, trainer.decision_events(dataset), clock.now() + 1)
    shown = [dataset.catalogue.articles[number].id for number in decision.page["article"].tolist()]
    assert (shown, decision.page["position"].tolist()) == (page, list(range(1, 11)))
