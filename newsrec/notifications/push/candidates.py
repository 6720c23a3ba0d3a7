"""Notification events, each reader's candidates from them, and what a candidate is worth."""

from collections.abc import Iterable
from math import prod
from typing import NamedTuple

from newsrec.models import Cause, Held, Notification
from newsrec_core.policy import Policy

BY_FRIENDS = (Cause.LIKED, Cause.FOLLOWED)
NAMED = 20  # of the friends who agree

# With the default budget and bar, a day's three notifications must be worth 0, 0.3 and 0.6.
FROM_A_PUBLISHER = 0.2
FROM_AN_AUTHOR = 0.4
WORTHS = {Cause.LIVE: 0.5, Cause.STORY: 0.65, Cause.BREAKING: 1.0}
_A_TIE = {Cause.LIKED: 0.25, Cause.FOLLOWED: 0.2}  # for each unit of its strength
_A_TIE_AT_MOST = 0.6


class NotificationEvent(NamedTuple):
    """Something that happened, which readers may be told of."""

    kind: str
    time: int
    article: int | None = None
    account: int | None = None


class NotificationCandidate(NamedTuple):
    """A notification that one reader might get, if filters and budget let it through."""

    reader: int
    kind: str
    subject: str  # a reader hears of each once
    article: int | None
    account: int | None
    context: tuple[int, ...]
    worth: float

    @classmethod
    def of(cls, row: Notification | Held) -> "NotificationCandidate":
        context = tuple(row.context)
        return cls(
            row.reader_id, row.kind, row.subject, row.article, row.account, context, row.worth
        )


def worth_of_friends(kind: str, strengths: Iterable[float]) -> float:
    """Returns a candidate's worth, with each friend as an independent chance that it matters."""
    return 1 - prod(1 - min(_A_TIE_AT_MOST, _A_TIE[Cause(kind)] * each) for each in strengths)


def fits_budget(candidate: NotificationCandidate, today: list[str], policy: Policy) -> bool:
    """Returns whether a candidate may go, given the kinds that its reader was sent `today`."""
    if len(today) >= policy.push_budget:
        return False
    is_the_last = len(today) == policy.push_budget - 1
    if (
        is_the_last
        and candidate.kind == Cause.FOLLOWED
        and candidate.kind in today
        and Cause.LIKED not in today
    ):
        return False  # a spree of follows leaves room for the first thing that friends like
    first_by_friends = candidate.kind in BY_FRIENDS and candidate.kind not in today
    return first_by_friends or candidate.worth >= policy.push_bar * len(today) / policy.push_budget
