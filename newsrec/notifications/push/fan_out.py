"""The work of the fan-out tasks. Each is safe to run twice: a reader hears of a subject once."""

from collections.abc import Sequence

from newsrec.base import clock
from newsrec.base.browser_ids import WIDGET
from newsrec.base.config import policy
from newsrec.base.parts import in_parts
from newsrec.models import Held, ReaderProfile
from newsrec.notifications.push import budget, causes, filters, languages, queues, recipients
from newsrec.notifications.push.candidates import NotificationCandidate, NotificationEvent
from newsrec.social import accounts
from newsrec.storage import sql
from newsrec.storage.log import erasures, events
from newsrec_core.byline import Byline
from newsrec_core.time import DAY


def notify(event: NotificationEvent, readers: Sequence[int], wide: bool) -> None:
    now, theirs = clock.now(), recipients.load(readers)
    candidates = list(causes.candidates_of(event, theirs, now))
    wanted = languages.readable(filters.sendable(candidates, theirs, now), theirs)
    budget.admit(wanted, theirs, now, wide)


def sweep(
    event: NotificationEvent, account: int | None, partition: int, count: int, after: int
) -> None:
    """Notifies one chunk of an audience, and queues the rest, so that sweeps take turns.

    Chunks are cut from the whole audience, so a reader's turn doesn't depend on the partitions.
    """
    if account is None:
        source = f"number AS reader FROM newsrec_socialaccount WHERE NOT {accounts.is_byline('id')}"
    else:
        source = f"reader_id AS reader FROM newsrec_follow WHERE other_id = {account:d}"
    statement = f"""
        SELECT reader FROM (SELECT {source}) audience
        WHERE reader > %s ORDER BY reader LIMIT {queues.CHUNK}"""
    readers = [reader for (reader,) in sql.rows(statement, after)]
    notify(event, [reader for reader in readers if reader % count == partition], wide=True)
    if len(readers) == queues.CHUNK:
        queues.send("sweep", partition, True, event, account, partition, count, readers[-1])


def reach_others(event: NotificationEvent, after: int) -> None:
    """Sends breaking news to readers outside the social graph too. A widget's have no inbox.

    They get accounts numbered past `after`, here or in an earlier try, and those are then swept.
    """
    started = clock.now()
    active = events.readers_since(started - policy().remembered_days * DAY)
    ids = {*active, *ReaderProfile.objects.values_list("id", flat=True)}
    for part in in_parts(sorted(id for id in ids if not (id.startswith(WIDGET) or Byline.of(id)))):
        if new := set(part) - accounts.numbers_of(part).keys():
            with sql.writing():
                accounts.enrol(new.difference(erasures.gone_since(new, started)))
    queues.to_followers(event, None, after)


def release(partition: int, count: int) -> None:
    """Judges what was held through quiet hours, each reader's best first."""
    now = clock.now()
    statement = f"""
        SELECT reader_id FROM newsrec_held WHERE time <= %s AND reader_id %% %s = %s
        LIMIT {queues.CHUNK}"""
    due = sql.rows(statement, now, count, partition)
    theirs = recipients.load(reader for (reader,) in due)
    held = list(Held.objects.filter(reader__in=theirs))
    candidates = filters.sendable([NotificationCandidate.of(row) for row in held], theirs, now)
    with sql.transacting():
        for part in in_parts(row.pk for row in held):
            Held.objects.filter(pk__in=part).delete()
        budget.admit(candidates, theirs, now, wide=True)
    if len(due) == queues.CHUNK:
        queues.send("release", partition, True, partition, count)
