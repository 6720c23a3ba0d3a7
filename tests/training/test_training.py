"""What the ranker learns, in worlds whose truth is known."""

from dataclasses import replace

import lightgbm
import numpy as np
import polars as pl
import pytest

from benchmarks.position_bias import agreement_with_appeal, scores_for_a_stranger
from benchmarks.world import World
from newsrec.training import trainer
from newsrec.training.lambdamart import as_forest
from newsrec.training.trainer import Trainer, is_due
from newsrec_core.forest import DEPTH, Forest
from newsrec_core.policy import Policy
from newsrec_core.ranker import Ranker
from newsrec_core.time import HOUR

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def clicks_alone():
    world = World.of(readers=600)
    return world.dataset(world.log(9000).filter(type="read"))


def end_of(dataset):
    return int(dataset.times[-1]) + 1


def test_a_model_of_clicks_alone_beats_the_weighted_score_on_later_clicks(clicks_alone):
    training = Trainer(clicks_alone, Policy()).train(end_of(clicks_alone), None)
    assert training.goes_live
    assert training.score > 1.05 * training.serving_score
    assert (clicks_alone.times > training.model.seen_until).sum() >= training.held_out


def test_a_model_that_is_worse_than_the_serving_one_stays_out(clicks_alone, monkeypatch):
    fit, policy = trainer.fit, Policy(training_clicks=1500)

    def upside_down(examples):
        model, gains = fit(examples)
        return Ranker(replace(model.forest, leaves=-model.forest.leaves)), gains

    monkeypatch.setattr(trainer, "fit", upside_down)
    training = Trainer(clicks_alone, policy).train(end_of(clicks_alone), Ranker(Forest.blank(1)))
    assert not training.goes_live
    assert training.examples + training.held_out <= policy.training_clicks


def test_no_model_is_tested_on_clicks_that_the_serving_one_has_seen(clicks_alone):
    serving = replace(Ranker(Forest.blank(1)), seen_until=int(clicks_alone.times[-50]))
    policy = Policy(training_clicks=1500)
    assert Trainer(clicks_alone, policy).train(end_of(clicks_alone), serving) is None


def test_too_few_clicks_give_no_model(clicks_alone):
    assert Trainer(clicks_alone, Policy()).train(int(clicks_alone.times[500]), None) is None


def test_with_position_bias_the_ranker_recovers_appeal_better_than_click_rate():
    agreement = agreement_with_appeal(seed=0, pages=5000)
    assert agreement["trained ranker"] > agreement["raw click rate"] + 0.15


@pytest.mark.parametrize("sign", ["bounces", "no likes", "dislikes"])
def test_bait_loses_to_articles_that_are_opened_less(sign):
    world = World.of(articles=40, readers=2000, taste=1, half_life_hours=np.inf)
    bait = np.arange(41) % 5 == 0
    world.appeal[:] = np.where(bait, 0.3, 0.2)
    if sign == "bounces":
        world.dwell[:] = np.where(bait, 3, 60)
    elif sign == "no likes":
        world.likes[~bait] = 0.8
    else:
        world.dislikes[bait] = 0.3
    log = world.log(3000)
    reads = np.bincount(log.filter(type="read")["article_id"].cast(pl.Int64))
    assert reads[bait][1:].mean() > reads[~bait].mean()
    for scores in scores_for_a_stranger(world, log):
        assert scores[bait[1:]].mean() < scores[~bait[1:]].mean()


@pytest.mark.parametrize(
    ("hours", "clicks", "last", "due"),
    [
        (0, 999, None, False),
        (0, 1000, None, True),
        (23, 9000, (0, 5000), False),
        (24, 9000, (0, 5000), True),
        (1, 10_000, (0, 5000), True),
        (99, 5000, (0, 5000), False),
    ],
)
def test_training_is_due_daily_and_when_the_clicks_have_doubled(hours, clicks, last, due):
    assert is_due(hours * HOUR, clicks, last, Policy()) == due


def test_the_served_trees_score_as_lightgbm_does():
    rows = np.random.default_rng(0).normal(size=(500, 5)).astype(np.float32)
    data = lightgbm.Dataset(rows, rows[:, 0] * rows[:, 1] + rows[:, 2])
    booster = lightgbm.train({"max_depth": DEPTH, "num_threads": 1, "verbose": -1}, data, 20)
    served = as_forest(booster.dump_model()).predict(np.ascontiguousarray(rows.T))
    np.testing.assert_allclose(served, booster.predict(rows))
