"""Sets the price of a must-know story: how much of a page's clicks it may cost just now.

Many readers come once, so one who is passed over may be lost for good, and nobody knows how many
are still to come. Reach is therefore held just above the goal all along. Below it the story is as
good as pinned. Above it the price falls with each spare reader, so the pages that are passed over
are those where the story would cost most.
"""

import math
from typing import NamedTuple

from newsrec_core.rule import ANY_PRICE

# The spare share of active readers at which the price has fallen to 1/e. A wide margin keeps the
# price steady, and it narrows toward the deadline, so that little reach is bought and not needed.
FIRST_MARGIN = 0.01
LAST_MARGIN = 0.002


class Reach(NamedTuple):
    active: int = 0
    reached: int = 0


def price(now: Reach, before: Reach, goal: float, time_left: float) -> float:
    """Returns a story's price. `before` is as of the last pricing; `time_left` is from 0 to 1."""
    # As many again may come before the next pricing, and all be passed over.
    coming = max(1, now.active - before.active)
    spare = now.reached - goal * (now.active + coming)
    if spare <= 0:
        return ANY_PRICE
    margin = LAST_MARGIN + (FIRST_MARGIN - LAST_MARGIN) * time_left
    return ANY_PRICE * math.exp(-spare / max(margin * now.active, coming / 4))
