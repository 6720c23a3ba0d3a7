"""Turns a notification event into a candidate for each reader whom it concerns."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from newsrec.models import Cause
from newsrec.notifications.push import candidates
from newsrec.notifications.push.candidates import NotificationCandidate, NotificationEvent
from newsrec.notifications.push.recipients import Recipient
from newsrec.social import accounts, ties
from newsrec.storage import articles, sql
from newsrec_core.time import DAY, HOUR

# Subqueries for the time at which `friend` liked an article, or followed an account.
_ACTED_AT = {
    Cause.LIKED: """
        SELECT time FROM newsrec_endorsement WHERE reader_id = friend.id AND article = %s""",
    Cause.FOLLOWED: f"""
        SELECT MAX(t.time) FROM newsrec_follow theirs CROSS JOIN newsrec_trigger t
        WHERE theirs.reader_id = friend.number AND theirs.other_id = %s
            AND t.actor_id = friend.number AND +t.account_id = theirs.other_id
            AND t.kind = 'followed'
            AND {ties.unblocked("theirs.reader_id", "theirs.other_id")}""",
}


def candidates_of(
    event: NotificationEvent, readers: Mapping[int, Recipient], now: int
) -> Iterator[NotificationCandidate]:
    kind, _, article, account = event
    if not (subject := _subject(event)):
        return
    if kind in candidates.BY_FRIENDS:
        for reader, friends in _agreeing(event, readers, now).items():
            closest = tuple(
                sorted(friends, key=lambda each: (-friends[each], each))[: candidates.NAMED]
            )
            worth = candidates.worth_of_friends(kind, friends.values())
            yield NotificationCandidate(reader, kind, subject, article, account, closest, worth)
    elif account is None:
        worth = candidates.WORTHS[Cause(kind)]
        yield from (
            NotificationCandidate(reader, kind, subject, article, None, (), worth)
            for reader in readers
        )
    else:
        about, worth = account if kind == Cause.LIVE else None, _worth_of_account(kind, account)
        for reader in _following(account, list(readers), event.time):
            yield NotificationCandidate(reader, kind, subject, article, about, (account,), worth)


def _subject(event: NotificationEvent) -> str | None:
    """Returns the event's subject, which copies share, or None if its article hasn't arrived."""
    if event.kind == Cause.LIVE:
        return f"live:{event.account}:{event.article or event.time // DAY}"
    if event.article is None:
        return f"account:{event.account}"
    found = map(articles.facts, articles.by_number([event.article]))
    return next((f"article:{each.copy_of or each.number}" for each in found), None)


def _agreeing(
    event: NotificationEvent, readers: Mapping[int, Recipient], now: int
) -> dict[int, dict[int, float]]:
    """Returns the friends who did it and each tie's strength, for readers with enough of them."""
    statement = f"""
        SELECT f.reader_id, f.other_id, {ties.STRENGTH}, ({_ACTED_AT[Cause(event.kind)]})
        FROM newsrec_follow f CROSS JOIN newsrec_socialaccount friend
        WHERE f.reader_id IN {sql.listed(readers)} AND friend.number = f.other_id
            AND friend.shares_activity AND ({_ACTED_AT[Cause(event.kind)]}) > 0 AND {ties.COUNTS}"""
    target = event.article or event.account
    friends: dict[int, dict[int, float]] = defaultdict(dict)
    for reader, friend, strength, time in sql.rows(statement, target, target):
        if now - time <= readers[reader].policy.push_window_hours * HOUR:
            friends[reader][friend] = strength
    return {
        reader: theirs
        for reader, theirs in friends.items()
        if len(theirs) >= readers[reader].policy.push_friends
    }


def _following(account: int, readers: Sequence[int], time: int) -> list[int]:
    statement = f"""
        SELECT reader_id FROM newsrec_follow
        WHERE reader_id IN {sql.listed(readers)} AND other_id = %s AND since <= %s"""
    return [reader for (reader,) in sql.rows(statement, account, time)]


def _worth_of_account(kind: str, number: int) -> float:
    if kind == Cause.LIVE:
        return candidates.WORTHS[Cause.LIVE]
    byline = (account := accounts.by_number([number]).get(number)) and account.byline
    is_publisher = byline and byline.facet == "publisher"
    return candidates.FROM_A_PUBLISHER if is_publisher else candidates.FROM_AN_AUTHOR
