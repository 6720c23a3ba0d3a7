"""The groups that a rule can be for."""

from itertools import product

from coldstart.groups import GENDERS, groups_of
from newsrec_core.policy import Policy
from newsrec_core.reader import Profile


def typical_members(policy: Policy) -> dict[str, Profile]:
    """Returns, for each group's name, a profile that has it as its narrowest group."""
    ages = (0, *sorted(policy.group_age_boundaries), None)
    profiles = (Profile(age, gender) for gender, age in product((*GENDERS, None), ages))
    return {names[0]: each for each in profiles if (names := groups_of(each, policy))}
