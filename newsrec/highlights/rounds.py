"""Sends the mails that are due.

A mail is claimed before it goes. It is tried again only if the server plainly didn't take it, so a
crash may lose a mail but never sends two.
"""

import secrets
from collections import Counter
from smtplib import SMTPRecipientsRefused, SMTPResponseException

from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction

from exposure.record import Exposure
from newsrec import clock
from newsrec.experiments.variants import Treatment
from newsrec.highlights import letters, selection, timing
from newsrec.jobs.runs import Job
from newsrec.live import fold
from newsrec.live.mirror import Mirror
from newsrec.models import Mailing, Subscription
from newsrec.outbound import audience
from newsrec.storage.log import exposures
from newsrec.web import post
from newsrec_core.slate import Pick
from newsrec_core.time import DAY, MINUTE

UNCONFIRMED_FOR = 7 * DAY
MAILINGS_KEPT_FOR = 365 * DAY
RETRY_AFTER = 15 * MINUTE
AT_ONCE = 100  # mails on one connection, and from one view of the site


def send_due(time: int) -> str:
    Subscription.objects.filter(confirmed_at=None, asked_at__lt=time - UNCONFIRMED_FOR).delete()
    Mailing.objects.filter(time__lt=time - MAILINGS_KEPT_FOR).delete()
    outcomes: Counter[str] = Counter()
    mirror, waiting = Mirror(), Subscription.objects.filter(next_at__lte=time).order_by("next_at")
    while due := list(waiting[:AT_ONCE]):
        fold.settle()
        mirror.refreshed()
        with post.connection() as connection:  # if it can't be opened, nothing has been claimed
            outcomes.update(_serve(subscription, mirror, connection) for subscription in due)
    return ", ".join(f"{n:,} {outcome}" for outcome, n in outcomes.items()) or "No mail was due"


def _serve(subscription: Subscription, mirror: Mirror, connection: BaseEmailBackend) -> str:
    reader_id, now = subscription.reader_id, clock.now()
    zone, given = timing.zone_of(reader_id), mirror.treatment(reader_id)
    last = Mailing.objects.filter(reader_id=reader_id).order_by("-time").first()
    had_one = last and timing.same_day(last.time, now, zone)
    is_time = timing.is_the_hour(subscription.hour, zone, now) and not had_one
    is_due = is_time and bool(audience.admitted([reader_id]))
    picks = selection.highlights(reader_id, given, now) if is_due else []
    numbers = [pick.article for pick in picks]
    mailing = Mailing(
        reader_id=reader_id, request_id=secrets.token_hex(16), time=now, articles=numbers
    )
    with transaction.atomic():
        still = Subscription.objects.filter(pk=subscription.pk, next_at=subscription.next_at)
        is_mine = still.update(next_at=timing.next_at(subscription.hour, zone, now))
        if is_mine and picks:
            mailing.save()
    if not (is_mine and picks):
        if is_mine and is_due and given.arms:  # an arm that sends less must count as many readers
            exposures.append([_exposure(mailing, picks, given, mirror)])
        return "passed over"
    try:
        connection.send_messages([letters.highlights(subscription, mailing, picks, mirror)])
    except (SMTPRecipientsRefused, SMTPResponseException) as refusal:
        mailing.delete()
        if for_now := _code(refusal) < 500:
            Subscription.objects.filter(pk=subscription.pk).update(next_at=now + RETRY_AFTER)
        connection.close()  # the server may have hung up
        connection.open()
        return "put off by the server" if for_now else "refused"
    exposures.append([_exposure(mailing, picks, given, mirror)])
    return "sent"


def _code(refusal: SMTPRecipientsRefused | SMTPResponseException) -> int:
    if isinstance(refusal, SMTPRecipientsRefused):
        return max(code for code, _ in refusal.recipients.values())
    return refusal.smtp_code


def _exposure(mailing: Mailing, picks: list[Pick], given: Treatment, mirror: Mirror) -> Exposure:
    return Exposure(
        request_id=mailing.request_id,
        reader_id=mailing.reader_id,
        time=mailing.time,
        page="recommended",
        surface=selection.SURFACE,
        device=None,
        region=None,
        restarted=False,
        policy=given.version,
        arms=given.arms,
        items=[
            (p.article, p.reason.source, mirror.cards[p.article].version, p.chance) for p in picks
        ],
    )


HIGHLIGHTS = Job("highlights", send_due)
