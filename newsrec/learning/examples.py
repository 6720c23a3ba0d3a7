"""Turns an occasion into training rows, by asking the serving engine as of that moment."""

from dataclasses import dataclass, replace

import numpy as np

from newsrec import engine
from newsrec.learning.occasions import Occasion
from newsrec.replay.timeline import Timeline
from newsrec_core.arrays import Floats, Mask
from newsrec_core.meters import BAND
from newsrec_core.policy import Policy

# Of a click's rivals, the strongest are all kept, and a share of the others.
STRONGEST = 10
OTHERS_KEPT = 0.08


@dataclass(frozen=True, slots=True)
class Example:
    """One choice among articles."""

    time: int
    features: Floats  # [article, feature]
    worths: Floats  # 0 for an article that was passed over
    # What the model needn't explain: the weighted score, which it only corrects; the pull of the
    # article's position; and, for a sampled rival, the others that it stands for.
    offsets: Floats


def example_of(occasion: Occasion, timeline: Timeline, policy: Policy) -> Example | None:
    """None if there is nothing to learn, as when recall didn't find the article."""
    snapshot = timeline.snapshot_at(occasion.time)
    query = timeline.query_at(occasion.event, occasion.time)
    if (page := occasion.page) is not None:
        shown = snapshot.catalogue.known(page["article"])
        published = snapshot.catalogue.published[shown] <= occasion.time
        page, query = page[published], replace(query, candidates=shown[published])
    trace = engine.score(query, snapshot, policy)
    articles = trace.candidates.articles.tolist()
    worths = np.array([occasion.outcomes.get(article, 0) for article in articles], np.float32)
    if not worths.any() or worths.min() == worths.max():
        return None
    if page is None:
        kept, offsets = _rivals(trace.scores, worths, seed=occasion.event)
    else:
        kept, offsets = (
            np.ones(len(page), bool),
            np.log(snapshot.click_rates[BAND[page["position"]]]),
        )
    return Example(
        occasion.time, trace.features.T[kept], worths[kept], (trace.scores + offsets)[kept]
    )


def _rivals(scores: Floats, worths: Floats, seed: int) -> tuple[Mask, Floats]:
    chances = np.full(len(scores), OTHERS_KEPT)
    chances[np.argsort(-scores, kind="stable")[:STRONGEST]] = 1
    kept = np.random.default_rng(seed).random(len(scores)) < chances
    return kept | (worths != 0), -np.log(chances)
