"""Sends the mails that are due.

A mail is claimed before it goes. It is tried again only if the server plainly didn't take it, so a
crash may lose a mail but never sends two.
"""

import secrets
from collections import Counter

from django.db import transaction
from django.db.models import F, QuerySet

from exposure.newsletters import HIGHLIGHTS, REQUEST_PREFIX
from exposure.record import Exposure
from newsrec.base import clock
from newsrec.mail import health
from newsrec.mail.errors import DeadAddress, MailError, NoReply, Rejected, ServerError, UnknownUser
from newsrec.mail.outbox import Outbox
from newsrec.models import Mailing, Subscription
from newsrec.notifications.highlights import emails, selection, subscriptions, timing
from newsrec.pages import audience, stream
from newsrec.pages.mail_exposures import mail_exposure
from newsrec.pages.site_cache import SiteCache
from newsrec.policy.variants import Treatment
from newsrec.storage.log import exposures
from newsrec_core.slate import Pick
from newsrec_core.time import DAY, HOUR, MINUTE

MAILINGS_KEPT_FOR = 365 * DAY
RETRY_AFTER = 15 * MINUTE
RETRY_FOR = 12 * HOUR  # any later, and the mail would keep the next day's from going
FAILURES_IN_A_ROW = 5  # of the server, after which the other mails wait for the next run
AT_ONCE = 100  # mails on one connection, and from one view of the site


class MailNotSent(Exception):
    """A run left mail unsent, for a reason that the publisher must look into."""


def send_due(time: int) -> str:
    subscriptions.forget_lapsed(time)
    Mailing.objects.filter(time__lt=time - MAILINGS_KEPT_FOR).delete()
    run = _Run(time)
    run.send()
    run.settle_unknown_users()
    return run.report()


class _Run:
    """One run of the job, which learns from each reply what to make of the others."""

    def __init__(self, time: int) -> None:
        self._time, self._site_cache = time, SiteCache()
        self._outcomes: dict[int, str] = {}  # by subscription
        self._failures: dict[int, ServerError] = {}  # likewise; any of them fails the job
        self._in_a_row: list[tuple[Subscription, ServerError]] = []
        self._unknown: list[tuple[Subscription, UnknownUser]] = []

    def report(self) -> str:
        """Returns what became of the mails, or raises that if the publisher must act on it."""
        counts = ", ".join(f"{n:,} {what}" for what, n in Counter(self._outcomes.values()).items())
        if self._failures:
            raise MailNotSent(f"{counts}. {[*self._failures.values()][-1]}")
        return counts or "No mail was due"

    def send(self) -> None:
        waiting = Subscription.objects.filter(next_at__lte=self._time).order_by("next_at")
        while due := list(waiting[:AT_ONCE]):
            stream.settle()
            self._site_cache.refreshed()
            with Outbox() as outbox:
                for subscription in due:
                    self._outcomes[subscription.pk] = self._serve(subscription, outbox)
                    if len(self._in_a_row) == FAILURES_IN_A_ROW:
                        on_time = waiting.filter(next_at__gt=self._time - timing.GRACE)
                        untried = on_time.filter(retry_until=None)
                        untried.update(retry_until=F("next_at") + RETRY_FOR)
                        return

    def settle_unknown_users(self) -> None:
        """Marks unknown users as bounced, unless they are many and the server took no mail."""
        is_the_server = (
            len(self._unknown) >= FAILURES_IN_A_ROW and "sent" not in self._outcomes.values()
        )
        for subscription, error in self._unknown:
            if is_the_server:
                _retry(subscription, self._time + 1)
                self._outcomes[subscription.pk] = "kept for the next run"
                self._failures[subscription.pk] = failure = ServerError(str(error))
                health.note_failure(failure)
            else:
                subscriptions.note_bounce(subscription)

    def _serve(self, subscription: Subscription, outbox: Outbox) -> str:
        reader_id, now, site_cache = subscription.reader_id, clock.now(), self._site_cache
        treatment = site_cache.treatment(reader_id)
        is_due = _is_time(subscription, now) and bool(audience.admitted([reader_id]))
        picks = selection.highlights(subscription, treatment, now) if is_due else []
        mailing = Mailing(
            reader_id=reader_id,
            request_id=REQUEST_PREFIX + secrets.token_hex(16),
            time=now,
            articles=[pick.article for pick in picks],
            token=subscription.token,
            address_hash=subscriptions.address_hash(subscription.email),
        )
        is_mine = _claim(subscription, mailing)
        if not (is_mine and picks):
            if is_mine and is_due and treatment.arms:  # so an arm that sends less loses no readers
                exposures.append([_exposure(mailing, picks, treatment, site_cache)])
            return "passed over"
        try:
            outbox.send(emails.highlights(subscription, mailing, picks, site_cache))
        except MailError as error:
            return self._failed(subscription, mailing, error)
        exposures.append([_exposure(mailing, picks, treatment, site_cache)])
        self._clear_failures_in_a_row()
        return "sent"

    def _clear_failures_in_a_row(self) -> None:
        """Clears the failures: the server took a mail, so its rejections were of single mails."""
        for subscription, error in self._in_a_row:
            if isinstance(error, Rejected):
                tomorrow = _hour_after(subscription, clock.now())
                _stored(subscription).update(next_at=tomorrow, retry_until=None)
                del self._failures[subscription.pk]
                self._outcomes[subscription.pk] = "refused"
        self._in_a_row.clear()

    def _failed(self, subscription: Subscription, mailing: Mailing, error: MailError) -> str:
        if isinstance(error, ServerError):
            self._in_a_row.append((subscription, error))
            is_first = subscription.retry_until is None and len(self._in_a_row) < FAILURES_IN_A_ROW
            if not (error.temporary and is_first):
                self._failures[subscription.pk] = error
        if isinstance(error, NoReply):
            return "perhaps sent"
        with transaction.atomic():
            mailing.delete()
            if isinstance(error, UnknownUser):
                self._unknown.append((subscription, error))
                return "bounced"
            if isinstance(error, DeadAddress):
                subscriptions.note_bounce(subscription)
                return "bounced"
            if error.temporary:
                _retry(subscription, mailing.time + RETRY_AFTER)
                return "put off by the server"
            if isinstance(error, ServerError):
                _retry(subscription, self._time + 1)  # in the next run, after those not yet tried
                return "kept for the next run"
        return "refused"


def _is_time(subscription: Subscription, now: int) -> bool:
    zone = timing.zone_of(subscription.reader_id)
    last = Mailing.objects.filter(reader_id=subscription.reader_id).order_by("-time").first()
    if last and timing.same_day(last.time, now, zone):
        return False
    return now < (subscription.retry_until or 0) or timing.is_the_hour(subscription.hour, zone, now)


def _claim(subscription: Subscription, mailing: Mailing) -> bool:
    """Moves a subscription on to its next day, unless it has changed since it was read."""
    unchanged = _stored(subscription).filter(next_at=subscription.next_at)
    tomorrow = _hour_after(subscription, mailing.time)
    with transaction.atomic():
        is_mine = bool(unchanged.update(next_at=tomorrow, retry_until=None))
        if is_mine and mailing.articles:
            mailing.save()
    return is_mine


def _retry(subscription: Subscription, time: int) -> None:
    due_at = _hour_after(subscription, clock.now() - RETRY_FOR)
    until = subscription.retry_until or due_at + RETRY_FOR
    _stored(subscription).update(next_at=time, retry_until=until)


def _hour_after(subscription: Subscription, time: int) -> int:
    return timing.next_at(subscription.hour, timing.zone_of(subscription.reader_id), time)


def _stored(subscription: Subscription) -> QuerySet[Subscription]:
    return Subscription.objects.filter(pk=subscription.pk, email=subscription.email)


def _exposure(
    mailing: Mailing, picks: list[Pick], treatment: Treatment, site_cache: SiteCache
) -> Exposure:
    items = site_cache.exposure_items(picks)
    return mail_exposure(
        mailing.request_id, mailing.reader_id, mailing.time, HIGHLIGHTS, treatment, items
    )
