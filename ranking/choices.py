"""What it does to a page that its reader turned a category or a publisher up, or down.

These act on seats and not on scores, so the very next page changes whatever the model thinks.
"""

import numpy as np

from newsrec_core.arrays import Numbers, interleaved
from newsrec_core.context import Context

MORE_SHARE = 0.3  # of a page, added to what it had of them
KEPT_ONE_IN = 3


def turned_down(context: Context, lineup: Numbers) -> tuple[Numbers, Numbers]:
    """The lineup with only one in three of those, and the others, which fill a short page."""
    if not context.choices("down"):
        return lineup, lineup[:0]
    down = context.turned("down", lineup)
    set_aside = down & (np.cumsum(down) % KEPT_ONE_IN != 0)
    return lineup[~set_aside], lineup[set_aside]


def turned_up(context: Context, lineup: Numbers, facet: str) -> list[int]:
    """What the page has of those, and then some more, taken from each in turn."""
    choices = [choice for choice in context.choices("up") if choice.facet == facet]
    if not choices:
        return []
    limit = context.query.limit
    masks = [context.catalogue.labelled(lineup, choice.facet, choice.value) for choice in choices]
    had = lineup[:limit][np.any(masks, axis=0)[:limit]]
    masks.sort(key=lambda mask: int(mask[:limit].sum()))  # so that each gets its turn
    more = interleaved([lineup[limit:][mask[limit:]] for mask in masks])
    return [*had.tolist(), *more[: max(1, round(limit * MORE_SHARE))].tolist()]
