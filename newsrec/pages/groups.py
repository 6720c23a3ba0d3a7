"""Finds each cold-start group's favourites in what its members read."""

from collections import defaultdict

import numpy as np

from coldstart.groups import favourites, groups_of
from newsrec.base.config import policy
from newsrec.pages.portraits import whole_histories
from newsrec.pages.readers import profiles_of
from newsrec.storage import results
from newsrec.storage.log import events, numbers
from newsrec_core.arrays import Floats
from newsrec_core.interest import RECENT, interest_weights
from newsrec_core.time import HOUR


def build(time: int) -> str:
    since = time - round(policy().hot_window_hours * HOUR)
    profiles = profiles_of(events.readers_since(since))
    size = numbers.highest() + 1
    interest: dict[str, Floats] = defaultdict(lambda: np.zeros(size))
    members: dict[str, Floats] = defaultdict(lambda: np.zeros(size))
    for reader_id, acts in whole_histories(list(profiles), for_crowd=True):
        acts = acts[(acts["time"] >= since) & (acts["article"] < size)]
        weights = interest_weights(acts, time)[RECENT]
        for name in groups_of(profiles[reader_id], policy()):
            np.add.at(interest[name], acts["article"], weights)
            members[name][acts["article"][weights > 0]] += 1  # once, however many their acts
    results.swap_in_groups({name: favourites(interest[name], members[name]) for name in interest})
    return f"{len(interest)} groups from {len(profiles):,} readers with a profile"
