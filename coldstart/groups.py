"""Groups of readers by gender and age, and the favourites that each shows its newcomers."""

from bisect import bisect_right
from collections.abc import Mapping
from math import ceil

import numpy as np

from newsrec_core.arrays import NO_NUMBERS, Floats, Numbers
from newsrec_core.context import Context
from newsrec_core.event import EventType
from newsrec_core.policy import Policy
from newsrec_core.reader import Profile
from newsrec_core.snapshot import RankedList

GENDERS = ("female", "male")
FAVOURITES = 100
FEWEST_MEMBERS = 2  # one reader's history is no group's taste, and nobody else's business


def groups_of(profile: Profile, policy: Policy) -> list[str]:
    """Returns a reader's groups, narrowest first. A reader with none gets the hot list."""
    gender = profile.gender if profile.gender in GENDERS else None
    band = None if profile.age is None else _age_band(profile.age, policy)
    both = f"{gender}, {band}" if gender and band else None
    return [name for name in (both, band, gender) if name]


def favourites_for(profile: Profile, groups: Mapping[str, Numbers], policy: Policy) -> Numbers:
    names = groups_of(profile, policy)
    return groups.get(names[0], NO_NUMBERS) if names else NO_NUMBERS


def favourites(interest: Floats, members: Floats) -> Numbers:
    """Returns a group's favourites, from its interest in each article and the members behind it."""
    articles = np.flatnonzero(members >= FEWEST_MEMBERS).astype(np.int32)
    return RankedList.of(articles, interest[articles]).articles[:FAVOURITES]


def favourite_slots(context: Context) -> int:
    """Returns how many slots go to the group's favourites; fewer as the reader's history grows."""
    policy = context.policy
    unknown = max(
        0.0, 1 - sum(context.act_counts[EventType.READ : EventType.PAYWALL]) / policy.newcomer_reads
    )
    return ceil(round(context.query.limit * policy.group_share * unknown, 6))


def _age_band(age: int, policy: Policy) -> str:
    boundaries = sorted(policy.group_age_boundaries)
    above = bisect_right(boundaries, age)
    if above == len(boundaries):
        return f"{boundaries[-1] if boundaries else 0} or over"
    if above == 0:
        return f"under {boundaries[0]}"
    return f"{boundaries[above - 1]} to {boundaries[above] - 1}"
