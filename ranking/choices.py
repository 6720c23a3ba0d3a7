"""Applies a reader's choice to turn a category or a publisher up or down.

Choices act on slots, not scores, so the very next page changes whatever the model thinks.
"""

import numpy as np

from newsrec_core.arrays import Numbers, interleaved
from newsrec_core.context import Context

MORE_SHARE = 0.3  # of a page, added to what it had of them
KEPT_ONE_IN = 3


def turned_down(context: Context, shortlist: Numbers) -> tuple[Numbers, Numbers]:
    """Keeps one in three turned-down articles, and returns the rest apart, to fill a page."""
    if not context.choices("down"):
        return shortlist, shortlist[:0]
    down = context.turned("down", shortlist)
    set_aside = down & (np.cumsum(down) % KEPT_ONE_IN != 0)
    return shortlist[~set_aside], shortlist[set_aside]


def turned_up(context: Context, shortlist: Numbers, facet: str) -> list[int]:
    """Returns the page's turned-up articles and some more, taken from each choice in turn."""
    choices = [choice for choice in context.choices("up") if choice.facet == facet]
    if not choices:
        return []
    limit = context.query.limit
    masks = [context.catalogue.labelled(shortlist, each.facet, each.value) for each in choices]
    had = shortlist[:limit][np.any(masks, axis=0)[:limit]]
    masks.sort(key=lambda mask: int(mask[:limit].sum()))  # so that each gets its turn
    more = interleaved([shortlist[limit:][mask[limit:]] for mask in masks])
    return [*had.tolist(), *more[: max(1, round(limit * MORE_SHARE))].tolist()]
