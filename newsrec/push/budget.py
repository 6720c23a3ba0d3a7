"""Lets the best offers into inboxes, within each reader's budget, and holds those of quiet hours.

A reader's row is locked from the counting to the writing, so the budget holds however many
workers meet on them.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import orjson

from newsrec.models import Cause, Held, Notification, SocialAccount
from newsrec.push.offers import Offer, clears
from newsrec.push.recipients import Recipient
from newsrec.storage import sql
from newsrec_core.time import DAY

_COLUMNS = ("reader_id", "kind", "subject", "article", "account", "context", "worth", "time")


def admit(
    offers: Sequence[Offer], recipients: Mapping[int, Recipient], now: int, wide: bool
) -> None:
    if not offers:
        return
    with sql.transacting():
        locked = SocialAccount.objects.select_for_update(no_key=True).order_by("pk")
        theirs = locked.filter(pk__in={offer.reader for offer in offers})
        present = set(theirs.values_list("pk", flat=True))
        sent, today = _sent(offers), _today(present, recipients, now)
        admitted, held = [], []
        for offer in sorted(offers, key=lambda each: (-each.worth, each.subject)):
            if offer.reader not in present or (offer.reader, offer.subject) in sent:
                continue
            recipient = recipients[offer.reader]
            if until := recipient.quiet_until(now):
                if offer.kind != Cause.LIVE:  # which would be over by morning
                    held.append((offer, until))
            elif clears(offer, today[offer.reader], recipient.policy):
                admitted.append(offer)
                today[offer.reader].append(offer.kind)
                sent.add((offer.reader, offer.subject))
        _send(admitted, now, wide)
        _hold(held, recipients)


def _sent(offers: Sequence[Offer]) -> set[tuple[int, str]]:
    readers, subjects = ({getattr(o, name) for o in offers} for name in ("reader", "subject"))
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


def _send(offers: Sequence[Offer], now: int, wide: bool) -> None:
    """Each gets a delivery to its reader's browsers, and to every webhook that is enabled."""
    if not offers:
        return
    [(before,)] = sql.rows("SELECT COALESCE(MAX(id), 0) FROM newsrec_notification")
    sql.insert_new(Notification, _COLUMNS, [_row(offer, now) for offer in offers])
    new = f"n.id > %s AND +n.reader_id IN {sql.listed(offer.reader for offer in offers)}"
    for column, table, condition in (
        ("subscription_id", "pushsubscription", "d.reader_id = n.reader_id"),
        ("webhook_id", "webhook", "d.disabled_at IS NULL"),
    ):
        statement = f"""
            INSERT INTO newsrec_delivery (notification_id, {column}, host, wide, due_at)
            SELECT n.id, d.id, d.host, %s, n.time
            FROM newsrec_notification n CROSS JOIN newsrec_{table} d WHERE {new} AND {condition}"""
        sql.run(statement, wide, before)


def _hold(held: Sequence[tuple[Offer, int]], recipients: Mapping[int, Recipient]) -> None:
    """No more wait for a reader than a day's budget: the best, and of two alike the earlier."""
    until = {offer.reader: time for offer, time in held}
    stored = {Offer.of(row): row.pk for row in Held.objects.filter(reader__in=until).order_by("pk")}
    best: dict[int, dict[str, Offer]] = defaultdict(dict)
    for offer in sorted([*stored, *(offer for offer, _ in held)], key=lambda each: -each.worth):
        if len(best[offer.reader]) < recipients[offer.reader].policy.push_budget:
            best[offer.reader].setdefault(offer.subject, offer)
    kept = dict.fromkeys(offer for theirs in best.values() for offer in theirs.values())
    Held.objects.filter(pk__in=[pk for offer, pk in stored.items() if offer not in kept]).delete()
    sql.insert_new(Held, _COLUMNS, [_row(o, until[o.reader]) for o in kept if o not in stored])


def _row(offer: Offer, time: int) -> tuple[object, ...]:
    return (*offer[:5], orjson.dumps(offer.context).decode(), offer.worth, time)
