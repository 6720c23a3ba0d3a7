"""In a layout, an article tires by being seen: each time that it is passed over, it sinks."""

import numpy as np

from newsrec_core.arrays import Numbers, Records
from newsrec_core.catalogue import Catalogue
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.reader import VISIT_GAP
from newsrec_core.sightings import NO_SIGHTINGS, Sightings

# A reader who is still here may yet open what they saw, and expects to find it where it was.
IN_THIS_VISIT = 1 / 6
# Each sighting multiplies an article's place by SINKING. Places count from TOP, or else the first
# would hardly move: it goes to about 15, and then past 100.
SINKING, TOP = 6, 3
PASSED_OVER = 1  # sightings, from which an article is given no reserved slot
WORN_OUT = 2  # sightings, from which it takes no place among the candidates


def sightings_in(acts: Records, catalogue: Catalogue, time: int) -> tuple[Sightings, Records]:
    """Returns a reader's sightings, and their acts without the impressions of the present visit.

    Ranking gets those acts, so that a reload doesn't change the scores. A live article is seen
    afresh after each update. Within one visit, each further impression of an article counts for
    less, or reloads would turn the whole page over.
    """
    if EventType.IMPRESSION not in acts["type"].tobytes():
        return NO_SIGHTINGS, acts
    is_seen = acts["type"] == EventType.IMPRESSION.value
    visits_ago = np.cumsum((np.diff(acts["time"], append=time) > VISIT_GAP)[::-1])[::-1]
    articles = catalogue.known(acts["article"][is_seen])
    updated = catalogue.updated[articles]
    is_current = (acts["time"][is_seen] >= updated) | (updated > time)
    keys = catalogue.copy_set[articles].astype(np.int64) << 32 | visits_ago[is_seen]
    pairs, impressions = np.unique(keys[is_current], return_counts=True)
    weights = np.log2(1 + impressions) * np.where(pairs & 0xFFFFFFFF, 1, IN_THIS_VISIT)
    copy_sets, each = np.unique((pairs >> 32).astype(np.int32), return_inverse=True)
    sightings = Sightings(copy_sets, np.bincount(each, weights).astype(float))
    return sightings, acts.compress(~is_seen | (visits_ago > 0))


def sunk(context: Context, articles: Numbers) -> Numbers:
    """Returns a list in which what the reader has seen stands lower. The rest keep their order."""
    if not len(context.sightings.copy_sets):
        return articles
    places = np.arange(TOP, TOP + len(articles)) * SINKING ** context.times_seen(articles)
    return articles[np.argsort(places, kind="stable")]


def needed(context: Context, count: int) -> int:
    """Returns how long a list must be for `count` of its articles not to have been seen."""
    return count + len(context.sightings.copy_sets)


def not_passed_over(context: Context, articles: Numbers) -> Numbers:
    if not len(context.sightings.copy_sets):
        return articles
    return articles[context.times_seen(articles) < PASSED_OVER]
