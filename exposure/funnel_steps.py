"""Finds the events that are steps in the subscription funnel, and the step before each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from exposure.history import Histories
from newsrec_core.arrays import Floats, Integers, Mask, Numbers, Records
from newsrec_core.engagement import engagement
from newsrec_core.event import EventType
from newsrec_core.int_set import VACANT, cell_of, int_set_for
from newsrec_core.kernel import kernel
from newsrec_core.signal import STEP
from newsrec_core.time import NEVER

_IMPRESSION, _READ = EventType.IMPRESSION.value, EventType.READ.value
_PAYWALL, _SUBSCRIBE = EventType.PAYWALL.value, EventType.SUBSCRIBE.value


@dataclass(frozen=True)
class Paywall:
    """What the funnel must know beyond the events themselves. By default, the site has no wall."""

    locks: Callable[[Numbers], Mask] = lambda articles: np.zeros(len(articles), bool)
    # The crowd weights of browsers' earlier events, by their sequences.
    weights: Callable[[Integers], Floats] = lambda sequences: np.ones(len(sequences))
    subscribers: Mask | bool = False  # by reader: whether they pay now
    lapses: Integers | int = NEVER  # by reader: when they were last said not to pay


NO_PAYWALL = Paywall()


def funnel_steps(
    histories: Histories, counts: Mask, places: Integers, from_browser: Mask, paywall: Paywall
) -> tuple[Records, Mask]:
    """Returns the step of each act at these places, and whether its article was locked to them.

    A reader's steps are their openings, and the subscription that ends them until they lapse. Only
    the acts in `counts` take part.
    """
    acts = histories.acts
    readers = histories.reader.max(initial=0) + 1
    pays, lapses = np.full(readers, paywall.subscribers), np.full(readers, paywall.lapses)
    levels, is_step, last, is_unpaid = _walked(acts, histories.reader, counts, pays, lapses)
    follows, is_unpaid = last[places] >= 0, is_unpaid[places]
    last = last[places[follows]]
    locks = paywall.locks(acts["article"][np.concatenate((last, places[is_unpaid]))])
    weights = np.ones(len(last))
    weights[from_browser[follows]] = paywall.weights(acts["sequence"][last[from_browser[follows]]])

    steps, locked = np.zeros(len(places), STEP), np.zeros(len(places), bool)
    steps["counts"], steps["level"] = is_step[places], levels[places]
    steps["last_level"][follows], steps["last_time"][follows] = levels[last], acts["time"][last]
    steps["last_weight"][follows] = weights
    steps["last_locked"][follows], locked[is_unpaid] = np.split(locks, [len(last)])
    return steps, locked


@kernel()
def _walked(
    acts: Records, reader: Integers, counts: Mask, pays: Mask, lapses: Integers
) -> tuple[Integers, Mask, Integers, Mask]:
    """Returns each act's level, whether it is a step, and the step before that or else -1.

    The last array says which reads and walls are of articles that were opened without paying.
    """
    levels, last = np.zeros(len(acts), np.int64), np.full(len(acts), -1)
    is_step, is_unpaid = np.zeros(len(acts), np.bool_), np.zeros(len(acts), np.bool_)
    places = np.flatnonzero(counts & (acts["type"] != _IMPRESSION))
    bounds = np.searchsorted(reader[places], np.arange(len(pays) + 1))
    for who in range(len(pays)):
        theirs = places[bounds[who] : bounds[who + 1]]
        own = acts[theirs]
        # One who pays without having subscribed here did so before the log began.
        has_paid = pays[who] and _SUBSCRIBE not in own["type"]
        found, is_opening = engagement(own, 0)
        unpaid, before, paid_at = int_set_for(len(own)), -1, NEVER
        for index, place in enumerate(theirs):
            kind, cell = own[index]["type"], cell_of(unpaid, own[index]["article"])
            if paid_at <= lapses[who] < own[index]["time"]:
                has_paid, before, paid_at = False, -1, NEVER
            if kind == _SUBSCRIBE:
                paid_at = own[index]["time"]
            if not has_paid and (is_opening[index] or kind == _SUBSCRIBE):
                levels[place], is_step[place], last[place] = found[index], True, before
                before, has_paid = place, kind == _SUBSCRIBE
                unpaid[cell] = unpaid[cell] if has_paid else own[index]["article"]
            is_unpaid[place] = kind in (_READ, _PAYWALL) and unpaid[cell] != VACANT
    return levels, is_step, last, is_unpaid
