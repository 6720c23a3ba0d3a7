"""Lets the best candidates into inboxes, within each budget, and holds those of quiet hours.

A reader's row is locked from the counting to the writing, so the budget holds however many
workers meet on them.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import orjson

from newsrec.models import Cause, Held, Notification, SocialAccount
from newsrec.notifications.push.candidates import NotificationCandidate, fits_budget
from newsrec.notifications.push.recipients import Recipient
from newsrec.storage import reader_cache, sql
from newsrec_core.time import DAY

_COLUMNS = ("reader_id", "kind", "subject", "article", "account", "context", "worth", "time")


def admit(
    candidates: Sequence[NotificationCandidate],
    recipients: Mapping[int, Recipient],
    now: int,
    wide: bool,
) -> None:
    if not candidates:
        return
    with sql.transacting():
        locked = SocialAccount.objects.select_for_update(no_key=True).order_by("pk")
        theirs = locked.filter(pk__in={each.reader for each in candidates})
        present = set(theirs.values_list("pk", flat=True))
        sent, today = _sent(candidates), _today(present, recipients, now)
        admitted, held = [], []
        for candidate in sorted(candidates, key=lambda each: (-each.worth, each.subject)):
            if candidate.reader not in present or (candidate.reader, candidate.subject) in sent:
                continue
            recipient = recipients[candidate.reader]
            if until := recipient.quiet_until(now):
                if candidate.kind != Cause.LIVE:  # which would be over by morning
                    held.append((candidate, until))
            elif fits_budget(candidate, today[candidate.reader], recipient.policy):
                admitted.append(candidate)
                today[candidate.reader].append(candidate.kind)
                sent.add((candidate.reader, candidate.subject))
        _send(admitted, now, wide)
        reader_cache.forget({recipients[each.reader].id for each in admitted})
        _hold(held, recipients)


def _sent(candidates: Sequence[NotificationCandidate]) -> set[tuple[int, str]]:
    readers, subjects = ({getattr(c, name) for c in candidates} for name in ("reader", "subject"))
    statement = f"""
        SELECT reader_id, subject FROM newsrec_notification
        WHERE reader_id IN {sql.listed(readers)} AND subject IN {sql.marks(subjects)}"""
    return set(sql.rows(statement, *subjects))


def _today(
    readers: set[int], recipients: Mapping[int, Recipient], now: int
) -> dict[int, list[str]]:
    statement = f"""
        SELECT reader_id, kind, time FROM newsrec_notification
        WHERE reader_id IN {sql.listed(readers)} AND time >= %s"""
    kinds = defaultdict(list)
    for reader, kind, time in sql.rows(statement, now - 2 * DAY):
        if time >= recipients[reader].midnight(now):
            kinds[reader].append(kind)
    return kinds


def _send(candidates: Sequence[NotificationCandidate], now: int, wide: bool) -> None:
    """Stores notifications, with a delivery to each of the reader's browsers and each webhook."""
    if not candidates:
        return
    [(before,)] = sql.rows("SELECT COALESCE(MAX(id), 0) FROM newsrec_notification")
    sql.insert_new(Notification, _COLUMNS, [_row(each, now) for each in candidates])
    new = f"n.id > %s AND +n.reader_id IN {sql.listed(each.reader for each in candidates)}"
    for column, table, condition in (
        ("subscription_id", "pushsubscription", "d.reader_id = n.reader_id"),
        ("webhook_id", "webhook", "d.disabled_at IS NULL"),
    ):
        statement = f"""
            INSERT INTO newsrec_delivery (notification_id, {column}, host, wide, due_at)
            SELECT n.id, d.id, d.host, %s, n.time
            FROM newsrec_notification n CROSS JOIN newsrec_{table} d WHERE {new} AND {condition}"""
        sql.run(statement, wide, before)


def _hold(
    held: Sequence[tuple[NotificationCandidate, int]], recipients: Mapping[int, Recipient]
) -> None:
    """Holds each reader's best candidates, up to a day's budget. A tie goes to the earlier."""
    until = {each.reader: time for each, time in held}
    stored = {
        NotificationCandidate.of(row): row.pk
        for row in Held.objects.filter(reader__in=until).order_by("pk")
    }
    best: dict[int, dict[str, NotificationCandidate]] = defaultdict(dict)
    for candidate in sorted([*stored, *(each for each, _ in held)], key=lambda each: -each.worth):
        if len(best[candidate.reader]) < recipients[candidate.reader].policy.push_budget:
            best[candidate.reader].setdefault(candidate.subject, candidate)
    kept = dict.fromkeys(each for theirs in best.values() for each in theirs.values())
    Held.objects.filter(pk__in=[pk for each, pk in stored.items() if each not in kept]).delete()
    sql.insert_new(Held, _COLUMNS, [_row(c, until[c.reader]) for c in kept if c not in stored])


def _row(candidate: NotificationCandidate, time: int) -> tuple[object, ...]:
    return (*candidate[:5], orjson.dumps(candidate.context).decode(), candidate.worth, time)
