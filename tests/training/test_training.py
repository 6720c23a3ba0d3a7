"""What the ranker learns, in worlds whose truth is known."""

from dataclasses import replace

import lightgbm
import numpy as np
import polars as pl
import pytest

from benchmarks.position_bias import agreement_with_appeal, scores_for_a_stranger
from benchmarks.world import START, World
from newsrec.engine import FEATURES
from newsrec.files.columns import EVENTS
from newsrec.files.frames import schema_of
from newsrec.training import lambdamart, softmax_network, trainer
from newsrec.training.decisions import decision_events
from newsrec.training.examples import Example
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

    def upside_down(*arguments):
        model, gains = fit(*arguments)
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


def test_the_network_learns_what_only_the_rest_of_the_page_can_tell():
    """On a page that is mostly old, readers choose the oldest; on any other, the newest."""
    random = np.random.default_rng(0)

    def page():
        ages = (
            random.uniform(20, 30, 8) if (old := random.random() < 0.5) else random.uniform(1, 3, 8)
        )
        ages[:2] = 5, 12
        features = np.column_stack([np.zeros(8), ages]).astype(np.float32)
        return Example(0, features, np.eye(8, dtype=np.float32)[int(old)], np.zeros(8))

    network = softmax_network.fit([page() for _ in range(4000)], lead_by=0)
    for example in (page() for _ in range(20)):
        assert network.predict(example.features.T)[:2].argmax() == example.click_values.argmax()


def test_a_network_gives_a_value_beyond_what_it_saw_the_score_of_the_largest(clicks_alone):
    network = (
        Trainer(clicks_alone, Policy(training_clicks=1500))
        .train(end_of(clicks_alone), None)
        .model.network
    )
    features = np.zeros((len(FEATURES), 2), np.float32)
    features[network.inputs.rows, 0], features[:, 1] = network.inputs.highest, 1e12
    largest, beyond = network.predict(features)
    assert beyond == pytest.approx(largest, rel=1e-4)


def test_a_read_again_is_a_choice_only_if_a_page_led_to_it():
    kinds = ["read", "read", "impression", "read", "read"]
    rows = [
        {
            "id": str(n),
            "reader_id": "ann",
            "article_id": "1",
            "type": kind,
            "time": START + n * 9000,
        }
        for n, kind in enumerate(kinds)
    ]
    dataset = World.of().dataset(pl.DataFrame(rows, schema_of(EVENTS)))
    assert decision_events(dataset).tolist() == [0, 3]
    dataset.signals["from_browser"] = True
    assert decision_events(dataset).tolist() == [0]


def test_each_decisions_click_values_are_graded_by_themselves():
    values = np.array([0, 3, 0, -2, 0, 1, 0.25, 0, 2], np.float32)
    grades = lambdamart._grades(values, np.array([0, 3, 6]), [3, 3, 3])
    assert grades.tolist() == [0, 1, 0, 0, 1, 2, 1, 0, 2]


def test_the_served_trees_score_as_lightgbm_does():
    rows = np.random.default_rng(0).normal(size=(500, 5)).astype(np.float32)
    data = lightgbm.Dataset(rows, rows[:, 0] * rows[:, 1] + rows[:, 2])
    booster = lightgbm.train({"max_depth": DEPTH, "num_threads": 1, "verbose": -1}, data, 20)
    served = as_forest(booster.dump_model()).predict(np.ascontiguousarray(rows.T))
    np.testing.assert_allclose(served, booster.predict(rows))
