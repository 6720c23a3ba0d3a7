"""Trains on a dataset's latest clicks, and tests each new model against the one that serves."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from newsrec.base import openmp
from newsrec.base.parts import in_parts
from newsrec.engine import FEATURES
from newsrec.training import lambdamart, softmax_network
from newsrec.training.decisions import Decision, decision_events, decisions, sampled
from newsrec.training.examples import Example, example_of
from newsrec.training.replay.dataset import Dataset
from newsrec.training.replay.replayer import BATCH, Replayer
from newsrec.training.replay.timeline import Timeline
from newsrec_core.arrays import Floats
from newsrec_core.forest import Forest
from newsrec_core.policy import Policy
from newsrec_core.ranker import Ranker
from newsrec_core.time import DAY, HOUR

SPAN = 5 * DAY  # that clicks are sampled from, or longer on a site that has too few in it
FEWEST_CLICKS = 1000
FEWEST_HELD_OUT = 100
HELD_OUT_SHARE = 0.1


@dataclass(frozen=True)
class Training:
    model: Ranker
    examples: int
    held_out: int  # the latest clicks, which neither this model nor the serving one has seen
    score: float  # on those; see `quality`
    serving_score: float
    reliance: dict[str, float]  # each feature's share of the gain of the model's trees

    @property
    def goes_live(self) -> bool:
        return self.score >= self.serving_score


def is_due(time: int, clicks: int, last: tuple[int, int] | None, policy: Policy) -> bool:
    """Returns whether to train. `last` is the last training's time, and the clicks by then."""
    if last is None:
        return clicks >= FEWEST_CLICKS
    aged = time - last[0] >= policy.retrain_hours * HOUR
    return clicks >= 2 * last[1] or (aged and clicks != last[1])


class Trainer:
    """A trainer that keeps a bounded number of examples, so that each run adds only the newest."""

    def __init__(self, dataset: Dataset, policy: Policy, replayer: Replayer | None = None) -> None:
        self._dataset, self._policy = dataset, policy
        self._replayer = replayer or Replayer(dataset, policy)
        events = decision_events(dataset)
        self._events = events[~dataset.in_other_list[events]]
        self._times = dataset.times[self._events]
        self._examples: deque[Example] = deque(maxlen=policy.training_clicks)
        self._until = 0

    def clicks_before(self, time: int) -> int:
        return int(self._times.searchsorted(time))

    def train(self, until: int, serving: Ranker | None) -> Training | None:
        """Trains on events before `until`. Returns None with too few to learn from or test on."""
        self._gather(until)
        examples = list(self._examples)
        unseen = sum(example.time > (serving.seen_until if serving else 0) for example in examples)
        held_out = min(unseen, round(len(examples) * HELD_OUT_SHARE))
        if held_out < FEWEST_HELD_OUT:
            return None
        earlier, latest = examples[:-held_out], examples[-held_out:]
        model, gains = fit(earlier, self._replayer.cores)
        return Training(
            model=model,
            examples=len(earlier),
            held_out=held_out,
            score=quality(model, latest),
            serving_score=quality(serving, latest),
            reliance=dict(zip(FEATURES, gains.tolist(), strict=True)),
        )

    def _gather(self, until: int) -> None:
        wanted, end = self._policy.training_clicks, self.clicks_before(until)
        if not end:
            return
        start = min(self.clicks_before(self._times[end - 1] - SPAN), max(0, end - wanted))
        new = self._events[max(start, self.clicks_before(self._until)) : end]
        chosen = decisions(self._dataset, sampled(new, wanted / (end - start)), until)
        # The timeline can't go back to an earlier page.
        chosen = [decision for decision in chosen if decision.time >= self._until]
        self._examples.extend(self._replayer.map(_examples_of, in_parts(chosen, BATCH)))
        self._until = until


def _examples_of(timeline: Timeline, chosen: Sequence[Decision]) -> list[Example]:
    # Other aims correct a model's scores, so one model serves them all.
    policy = replace(timeline.policy, aim="engagement")
    return [example for each in chosen if (example := example_of(each, timeline, policy))]


def fit(examples: Sequence[Example], cores: int = 1) -> tuple[Ranker, Floats]:
    """Returns a model fitted to the examples, and each feature's share of its trees' gain."""
    fit_network = partial(softmax_network.fit, examples, lead_by=FEATURES.index("weighted"))
    if cores == 1:
        (forest, gains), network = lambdamart.fit(examples), fit_network()
    else:
        openmp.load()  # loading a library while another thread lists them can deadlock
        with ThreadPoolExecutor(1) as thread:
            trees, network = thread.submit(lambdamart.fit, examples), fit_network()
        forest, gains = trees.result()
    return Ranker(forest, network, seen_until=examples[-1].time), gains


def quality(model: Ranker | Forest | None, examples: Sequence[Example]) -> float:
    """Returns the mean reciprocal rank of the chosen articles, each weighed by its click value."""
    total = 0.0
    for example in examples:
        scores = example.offsets
        if model:
            scores = scores + model.predict(np.ascontiguousarray(example.features.T))
        ranks = (scores[None, :] >= scores[:, None]).sum(axis=1)
        total += float((example.click_values / ranks).sum())
    return total / sum(float(np.abs(example.click_values).sum()) for example in examples)


class Learner:
    """A trainer for replay, which does what beat does on a site: each hour, trains if it is due."""

    def __init__(self, replayer: Replayer) -> None:
        self._policy = replayer.policy
        self._trainer = Trainer(replayer.dataset, replayer.policy, replayer)
        self._hour: int | None = None
        self._last: tuple[int, int] | None = None
        self.live: Training | None = None

    def model_at(self, time: int) -> Ranker | None:
        """Returns the model that serves at this time, trained on earlier events alone."""
        hour = time - time % HOUR
        if hour != self._hour and self._policy.learn:
            self._hour, clicks = hour, self._trainer.clicks_before(hour)
            if is_due(hour, clicks, self._last, self._policy):
                training = self._trainer.train(hour, self.live.model if self.live else None)
                if training:
                    self._last = hour, clicks
                    self.live = training if training.goes_live else self.live
        return self.live.model if self.live else None
