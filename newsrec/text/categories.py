"""Suggests a category from those of an article's neighbours."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import median

_VOTERS, _NEAREST = 15, 9
_MIN_VOTES = 2
_MIN_SHARE = 0.65
# An abstention, so that a few faint neighbours are not confident merely by agreeing.
_PRIOR_VOTE = 0.1
# Of the nearest articles' usual score. Where few have a category, the first that do may be far off.
_MIN_NEARNESS = 0.6


def suggest_category(neighbours: Sequence[tuple[str, float]]) -> str | None:
    """Returns the category that most neighbours agree on, or None. Give them best first."""
    if not neighbours:
        return None
    floor = _MIN_NEARNESS * median(score for _, score in neighbours[:_NEAREST])
    voters = [(category, score) for category, score in neighbours if category and score >= floor]
    votes: defaultdict[str, list[float]] = defaultdict(list)
    for category, score in voters[:_VOTERS]:
        votes[category].append(score**2)
    needed = _MIN_SHARE * (sum(map(sum, votes.values())) + _PRIOR_VOTE)
    winners = (
        name for name, cast in votes.items() if len(cast) >= _MIN_VOTES and sum(cast) >= needed
    )
    return next(winners, None)
