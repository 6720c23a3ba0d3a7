"""A reader's level of engagement, which is what the site can see of how near they are to paying.

A level combines how many articles they have read lately, how many walls they have met, and
whether they have registered.
"""

import numpy as np

from newsrec_core.arrays import Integers, Mask, Records
from newsrec_core.event import EventType
from newsrec_core.int_set import int_set_for, is_new
from newsrec_core.kernel import kernel
from newsrec_core.time import DAY

HALF_LIFE = 14 * DAY
READING_BANDS, WALL_BANDS = 6, 3  # each twice the last; and none, one or two, or more
LEVELS = READING_BANDS * WALL_BANDS * 2
# By level.
READING_BAND, WALL_BAND, IS_REGISTERED = np.indices((READING_BANDS, WALL_BANDS, 2)).reshape(3, -1)
_READ, _PAYWALL, _REGISTER = (EventType[name].value for name in ("READ", "PAYWALL", "REGISTER"))


@kernel()
def engagement(acts: Records, time: int) -> tuple[Integers, Mask]:
    """Returns one reader's level before each act and then at `time`, and which acts are openings.

    An opening is their first read of an article, or its wall if that came first.
    """
    levels, is_opening = np.empty(len(acts) + 1, np.int64), np.zeros(len(acts), np.bool_)
    opened, walled = int_set_for(len(acts)), int_set_for(len(acts))
    reads, walls, registered, last = 0.0, 0.0, 0, 0
    for index in range(len(levels)):
        now = acts[index]["time"] if index < len(acts) else time
        if now > last:
            left, last = np.exp2((last - now) / HALF_LIFE), now
            reads, walls = reads * left, walls * left
        reading = min(int(np.log2(reads + 1.5)), READING_BANDS - 1)
        wall_band = int(walls > 0.5) + int(walls > 2.5)
        levels[index] = (reading * WALL_BANDS + wall_band) * 2 + registered
        if index < len(acts):
            kind, article = acts[index]["type"], acts[index]["article"]
            is_opening[index] = kind in (_READ, _PAYWALL) and is_new(opened, article)
            is_wall = kind == _PAYWALL and is_new(walled, article)
            # A read that ends at a wall is taken back, since it builds no habit.
            reads, walls = max(reads + is_opening[index] - is_wall, 0), walls + is_wall
            registered |= kind == _REGISTER
    return levels, is_opening
