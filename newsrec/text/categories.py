"""Suggest a category from those of an article's neighbours."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

_VOTERS = 15
_MIN_VOTES = 2
_MIN_SHARE = 0.65
# An abstention, so that a few faint neighbours are not confident merely by agreeing.
_DOUBT = 0.1


def suggest_category(neighbours: Iterable[tuple[str, float]]) -> str | None:
    """From the neighbours' categories and scores, best first. None unless they mostly agree."""
    votes: defaultdict[str, list[float]] = defaultdict(list)
    for category, score in islice((pair for pair in neighbours if pair[0]), _VOTERS):
        votes[category].append(score**2)
    needed = _MIN_SHARE * (sum(map(sum, votes.values())) + _DOUBT)
    winners = (
        name for name, cast in votes.items() if len(cast) >= _MIN_VOTES and sum(cast) >= needed
    )
    return next(winners, None)
