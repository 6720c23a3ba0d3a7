"""Goes through a dataset's latest clicks, and notes where each method had put the article."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from newsrec import engine
from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.base.parts import in_parts
from newsrec.evaluation import baselines
from newsrec.evaluation.aims import Earnings, near_top
from newsrec.evaluation.offline import METHODS, OfflineLists
from newsrec.offline.sql_rule.scratch_database import scratch_database
from newsrec.training.decisions import Decision, decision_events, decisions, sampled
from newsrec.training.examples import query_of
from newsrec.training.replay.dataset import Dataset
from newsrec.training.replay.replayer import BATCH, on_two_cores
from newsrec.training.replay.timeline import Timeline
from newsrec.training.trainer import Learner, Training
from newsrec_core.arrays import Integers, Mask, Numbers, numbers
from newsrec_core.article_counters import BAND
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.policy import Aim, Policy
from newsrec_core.query import Query
from newsrec_core.ranker import Ranker
from newsrec_core.reader import Stage
from newsrec_core.slate import Trace
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import HOUR
from ranking import filters

OURS, UNTRAINED = "newsrec", "newsrec, untrained"
ROWS = (OURS, UNTRAINED, *baselines.ROWS, *METHODS.values())
TOP = 10
TEST_SHARE = 0.2  # of the clicks, when no time is given
FEWEST_CLICKS = 100


@dataclass(frozen=True, slots=True)
class Prediction:
    """A click, with the page that each method would have shown its reader just before it."""

    reader: int
    time: int
    stage: Stage
    clicked: int
    pages: Numbers  # [row, place], with zeros after a short one
    recalled_by: Mask  # by source: whether it had the clicked article
    ranks_without: Integers  # by source: the article's rank if that one were left out, or 0
    # If the log has the page that the reader saw: each method's order of it, and the inverse of
    # the pull of the clicked position.
    reordered: Numbers | None
    weight: float
    earned: tuple[float, ...] = ()  # by `aims.MEASURES`
    # By aim, whether it ranked the article near the top: of all articles, and of that page.
    near_top: Mask | None = None
    near_top_of_page: Mask | None = None


@dataclass(frozen=True)
class Predictions:
    each: list[Prediction]
    training: Training | None  # of the model that served last


class _Batch(NamedTuple):
    clicks: Sequence[tuple[Decision, dict[str, Numbers]]]  # each with its reader's offline lists
    model: Ranker | None
    aims: tuple[Aim, ...]  # that are judged


def predict(
    dataset: Dataset, policy: Policy, since: int | None, most: int, report: Callable[[float], None]
) -> Predictions:
    """Returns the predictions for an even sample of at most `most` clicks, from `since` on."""
    tested, earnings, each = _tested(dataset, since, most), Earnings(dataset), []
    with on_two_cores(dataset, policy) as replayer, scratch_database(config().offline) as database:
        learner, offline = Learner(replayer), OfflineLists(dataset, policy, database)
        batches = (
            _Batch(clicks, learner.model_at(hour), earnings.aims)
            for hour, its in groupby(tested, lambda decision: decision.time // HOUR * HOUR)
            for clicks in in_parts(offline.lists_for(list(its), hour), BATCH)
        )
        for decision, found in zip(tested, replayer.map(_predictions, batches), strict=True):
            each.append(replace(found, earned=earnings.of(decision.event)))
            report(len(each) / len(tested))
    return Predictions(each, learner.live)


def _tested(dataset: Dataset, since: int | None, most: int) -> list[Decision]:
    clicks = decision_events(dataset)
    clicks = clicks[dataset.signals["family"][clicks] == EventType.READ]
    start = round(len(clicks) * (1 - TEST_SHARE))
    clicks = clicks[start if since is None else dataset.times[clicks].searchsorted(since) :]
    if len(clicks) < FEWEST_CLICKS:
        period = f"the latest {TEST_SHARE:.0%} of the log" if since is None else "that period"
        raise UserError(
            f"There are {len(clicks):,} reads to test on in {period}, "
            f"and it takes {FEWEST_CLICKS} to say anything."
        )
    return decisions(dataset, sampled(clicks, most / len(clicks)), int(dataset.times[-1]) + 1)


def _predictions(timeline: Timeline, batch: _Batch) -> list[Prediction]:
    return [_prediction(timeline, *click, batch.model, batch.aims) for click in batch.clicks]


def _prediction(
    timeline: Timeline,
    decision: Decision,
    lists: dict[str, Numbers],
    model: Ranker | None,
    aims: tuple[Aim, ...],
) -> Prediction:
    dataset, policy = timeline.dataset, timeline.policy
    query, page = query_of(decision, timeline)
    suggested: dict[str, Numbers] = {name: lists[name] for name in policy.extra_sources}
    query = replace(query, reader=replace(query.reader, suggested=suggested))
    snapshot = replace(timeline.snapshot_at(decision.time), model=model)
    clicked = int(dataset.signals["article"][decision.event])
    context = Context.of(replace(query, candidates=None), snapshot, policy, numbers())
    pool = filters.keep(context, baselines.recalled(context), engine.FILTERS)
    pages, trace = _pages(context, pool)
    for name, method in METHODS.items():
        stored = filters.keep(context, lists[name], engine.FILTERS)[:TOP]
        pages[ROWS.index(method), : len(stored)] = stored
    reordered, weight, near_top_of_page = None, 1.0, None
    if page is not None and query.candidates is not None and clicked in query.candidates:
        reordered, of_page = _pages(context._replace(query=query), query.candidates)
        near_top_of_page = near_top(context, of_page, clicked, aims)
        position = page["position"][query.candidates == clicked][0]
        weight = 1 / snapshot.click_rates[BAND[position]]
    return Prediction(
        int(dataset.events.reader[decision.event]),
        decision.time,
        context.stage,
        clicked,
        pages,
        *_sources(trace, clicked),
        reordered,
        weight,
        near_top=near_top(context, trace, clicked, aims),
        near_top_of_page=near_top_of_page,
    )


def _pages(context: Context, pool: Numbers) -> tuple[Numbers, Trace]:
    """Returns our pages and those that the baselines make from this pool, and our trace."""
    ours, trace = _ours(context.query, context.snapshot, context.policy)
    untrained, _ = _ours(context.query, replace(context.snapshot, model=None), context.policy)
    pool = np.random.default_rng(context.query.seed).permutation(pool)  # so ties favour nobody
    orders = np.argsort(-baselines.scores(context, pool), kind="stable")[:, :TOP]
    pages = np.zeros((len(ROWS), TOP), np.int32)
    for row, page in enumerate((ours, untrained, *pool[orders])):
        pages[row, : len(page)] = page
    return pages, trace


def _ours(query: Query, snapshot: Snapshot, policy: Policy) -> tuple[list[int], Trace]:
    slate, trace = engine.recommend(query, snapshot, policy)
    return slate.articles[:TOP], trace


def _sources(trace: Trace, clicked: int) -> tuple[Mask, Integers]:
    """Returns which sources recalled the click, and its rank without each, then with all."""
    recalled = trace.candidates.ranks > 0
    [column] = trace.candidates.columns_of(numbers([clicked]))
    if column < 0:
        return np.zeros(len(recalled), bool), np.zeros(len(recalled) + 1, np.int64)
    left = np.vstack((recalled.sum(axis=0) - recalled > 0, recalled.any(axis=0)))
    ahead = left & (trace.scores >= trace.scores[column])
    return recalled[:, column], ahead.sum(axis=1) * left[:, column]
