"""The weight of each of a reader's acts as evidence of their interests."""

import numpy as np

from newsrec_core.arrays import Floats, Records
from newsrec_core.event import AFFIRMS, FAMILY
from newsrec_core.int_set import cell_of, int_set_for
from newsrec_core.kernel import kernel
from newsrec_core.time import DAY, HOUR

# By event type. A like takes more intent than a read, and a dislike counts against. A wall or
# a payment follows a read, which has said all there is to say of the reader's interests.
ACT_WEIGHTS = np.array([0.0, 1.0, 3.0, 0.0, 3.0, 0.0, 3.0, -3.0, 0.0, 0.0, 0.0, 0.0])
RECENT, LONG_TERM = 0, 1
_RATES = 1 / np.array([12 * HOUR, 30 * DAY])  # halvings a millisecond


@kernel()
def interest_weights(acts: Records, time: int) -> Floats:
    """Returns each act's weight at `time`, as [RECENT or LONG_TERM, act].

    Of a reader's acts of one family on one article only the latest counts, so a repeat adds
    nothing and an `unlike` takes the like back.
    """
    weights = np.zeros((len(_RATES), len(acts)))
    cells = int_set_for(len(acts))
    settled = np.zeros(len(cells), np.int64)  # by cell: a bit for each family
    for index in range(len(acts) - 1, -1, -1):
        act = acts[index]
        cell, family = cell_of(cells, act["article"]), 1 << FAMILY[act["type"]]
        if not settled[cell] & family and AFFIRMS[act["type"]]:
            for row, rate in enumerate(_RATES):
                decay = np.exp2(min(0, act["time"] - time) * rate)
                weights[row, index] = ACT_WEIGHTS[act["type"]] * decay
        cells[cell], settled[cell] = act["article"], settled[cell] | family
    return weights
