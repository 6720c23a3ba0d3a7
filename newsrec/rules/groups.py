"""The groups that a rule can be for."""

from itertools import product

from coldstart.groups import GENDERS, groups_of
from newsrec_core.policy import Policy
from newsrec_core.reader import Profile


def typical_members(policy: Policy) -> dict[str, Profile]:
    """By name, a profile whose narrowest group it is."""
    ages = (0, *sorted(policy.group_age_boundaries), None)
    profiles = (Profile(age, gender) for gender, age in product((*GENDERS, None), ages))
    return {names[0]: each for each in profiles if (names := groups_of(each, policy))}
