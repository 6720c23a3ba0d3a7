"""Turns an occasion into training rows, by asking the serving engine as of that moment."""

from dataclasses import dataclass, replace

import numpy as np

from newsrec import engine
from newsrec.learning.occasions import Occasion
from newsrec.replay.timeline import Timeline
from newsrec_core.arrays import Floats, Mask, Records
from newsrec_core.meters import BAND
from newsrec_core.policy import Policy
from newsrec_core.query import Query

# Of a click's rivals, the strongest are all kept, and about so many of the others.
STRONGEST = 10
OTHERS = 8


@dataclass(frozen=True, slots=True)
class Example:
    """One choice among articles."""

    time: int
    features: Floats  # [article, feature]
    worths: Floats  # 0 for an article that was passed over
    # What the model needn't explain: the weighted score, which it only corrects; the pull of the
    # article's position; and, for a sampled rival, the others that it stands for.
    offsets: Floats


def question_of(occasion: Occasion, timeline: Timeline) -> tuple[Query, Records | None]:
    """The query that the reader would have made, and the impressions of its candidates, if any."""
    query = timeline.query_at(occasion.event, occasion.time)
    if occasion.page is None:
        return query, None
    catalogue = timeline.snapshot_at(occasion.time).catalogue
    shown = catalogue.known(occasion.page["article"])
    known = catalogue.published[shown] <= occasion.time
    return replace(query, candidates=shown[known]), occasion.page[known]


def example_of(occasion: Occasion, timeline: Timeline, policy: Policy) -> Example | None:
    """None if there is nothing to learn, as when recall didn't find the article."""
    snapshot = timeline.snapshot_at(occasion.time)
    query, page = question_of(occasion, timeline)
    trace = engine.score(query, snapshot, policy)
    articles = trace.candidates.articles.tolist()
    worths = np.array([occasion.outcomes.get(article, 0) for article in articles], np.float32)
    if not worths.any() or worths.min() == worths.max():
        return None
    scores = trace.scores
    if page is not None:
        scores = scores + np.log(snapshot.click_rates[BAND[page["position"]]])
    kept, stands_for = _rivals(scores, worths, seed=occasion.event)
    offsets = scores + np.log(stands_for)
    return Example(occasion.time, trace.features.T[kept], worths[kept], offsets[kept])


def _rivals(scores: Floats, worths: Floats, seed: int) -> tuple[Mask, Floats]:
    chances = np.full(len(scores), min(1, OTHERS / max(1, len(scores) - STRONGEST)))
    chances[np.argsort(-scores, kind="stable")[:STRONGEST]] = 1
    kept = np.random.default_rng(seed).random(len(scores)) < chances
    return kept | (worths != 0), 1 / chances
