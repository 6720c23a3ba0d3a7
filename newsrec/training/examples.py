"""Turns a reader's decision into training rows, by asking the engine as of that moment."""

from dataclasses import dataclass, replace

import numpy as np

from exposure import tiring
from newsrec import engine
from newsrec.training.decisions import Decision
from newsrec.training.replay.timeline import Timeline
from newsrec_core.arrays import Floats, Mask, Records
from newsrec_core.article_counters import BAND
from newsrec_core.network import LEADERS
from newsrec_core.noise import fill_with_noise
from newsrec_core.policy import Policy
from newsrec_core.query import Query

# Of the articles that were passed over, the top scorers are all kept, and about OTHERS of the rest.
STRONGEST = LEADERS
OTHERS = 8


@dataclass(frozen=True, slots=True)
class Example:
    """The training rows of one decision among articles."""

    time: int
    features: Floats  # [article, feature]
    click_values: Floats  # 0 for an article that was passed over
    # What the model needn't explain: the weighted score, which it only corrects; the pull of the
    # article's position; and, for a sampled negative, the others that it stands for.
    offsets: Floats


def query_of(decision: Decision, timeline: Timeline) -> tuple[Query, Records | None]:
    """Returns the query that the reader would have made, and its candidates' impressions if any."""
    query = timeline.query_at(decision.event, decision.time)
    if decision.page is None:
        return query, None
    catalogue = timeline.snapshot_at(decision.time).catalogue
    if decision.in_layout:  # which is ranked without the impressions of the present visit
        _, acts = tiring.sightings_in(query.reader.acts, catalogue, query.time)
        query = replace(query, reader=replace(query.reader, acts=acts))
    shown = catalogue.known(decision.page["article"])
    known = catalogue.published[shown] <= decision.time
    return replace(query, candidates=shown[known]), decision.page[known]


def example_of(decision: Decision, timeline: Timeline, policy: Policy) -> Example | None:
    """Returns a decision's rows, or None if there is nothing to learn, as when recall missed."""
    if decision.in_layout and decision.page is None:  # its rivals may never have been in view
        return None
    snapshot = timeline.snapshot_at(decision.time)
    query, page = query_of(decision, timeline)
    trace = engine.score(query, snapshot, policy)
    articles = trace.candidates.articles.tolist()
    click_values = np.array([decision.outcomes.get(article, 0) for article in articles], np.float32)
    if not click_values.any() or click_values.min() == click_values.max():
        return None
    scores = trace.scores
    kept, stands_for = _sample_negatives(scores, click_values, seed=decision.event)
    if page is not None:
        scores = scores + np.log(snapshot.click_rates[BAND[page["position"]]])
    offsets = scores + np.log(stands_for)
    return Example(decision.time, trace.features.T[kept], click_values[kept], offsets[kept])


def _sample_negatives(scores: Floats, click_values: Floats, seed: int) -> tuple[Mask, Floats]:
    chances = np.full(len(scores), min(1, OTHERS / max(1, len(scores) - STRONGEST)))
    chances[np.argsort(-scores, kind="stable")[:STRONGEST]] = 1
    draws = np.empty(len(scores), np.float32)
    fill_with_noise(draws, seed, 1.0)  # NumPy takes longer to seed a generator than all of this
    return (np.abs(draws) <= chances) | (click_values != 0), 1 / chances
