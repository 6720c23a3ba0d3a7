"""Delivers notifications through the guarded fetcher, at least once each, with retries."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace

from newsrec import clock
from newsrec.feeds.backoff import retry_time
from newsrec.feeds.errors import FeedError, StatusError
from newsrec.feeds.fetch import Limits, Request, fetch
from newsrec.models import Delivery, PushSubscription, Webhook
from newsrec.moments import as_moment, as_time
from newsrec.push import inbox, messages, screen
from newsrec.storage import sql
from newsrec_core.time import DAY, HOUR, MINUTE, SECOND

RETRIES = (5 * SECOND, 30 * SECOND, 3 * MINUTE, 20 * MINUTE, HOUR, 4 * HOUR)
STALE_AFTER = DAY
AT_ONCE = 96
TO_A_HOST = 32  # at once, so that one that hangs holds up no other
SECONDS = 10  # for an answer
ANSWER_BYTES = 65_536
_CLAIMED_FOR = MINUTE  # after which an attempt that a crash cut short is made again
_GATHER_SECONDS = 0.05

logger = logging.getLogger(__name__)


class Courier:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(AT_ONCE, "courier")
        self._flying: dict[Future[FeedError | None], Delivery] = {}

    def step(self) -> bool:
        """True while any are under way."""
        if self._flying:
            landed, _ = wait(self._flying, _GATHER_SECONDS)
            self._settle([(self._flying.pop(future), future.result()) for future in landed])
        self._start(list(self._due()))
        return bool(self._flying)

    def _due(self) -> Iterator[Delivery]:
        busy, room = (
            Counter(each.host for each in self._flying.values()),
            AT_ONCE - len(self._flying),
        )
        hosts, now = sorted(_hosts(), key=busy.__getitem__), clock.now()
        due = Delivery.objects.select_related("notification", "subscription", "webhook")
        for wide in (False, True):
            for host in hosts:
                theirs = due.filter(host=host, wide__in=[wide], due_at__lte=now).order_by("due_at")
                found = list(theirs[: min(room, TO_A_HOST - busy[host])])
                busy[host], room = busy[host] + len(found), room - len(found)
                yield from found

    def _start(self, deliveries: list[Delivery]) -> None:
        """What has been read, withdrawn or blocked since it was let through goes no further."""
        if not deliveries:
            return
        now = clock.now()
        fresh = {d.notification for d in deliveries if now - d.notification.time < STALE_AFTER}
        letters = {each.notification: each for each in inbox.letters(list(fresh), screen.sendable)}
        requests = {}
        with sql.transacting():
            for delivery in deliveries:
                if (letter := letters.get(delivery.notification)) is None:
                    _end(delivery)
                elif until := letter.recipient.quiet_until(now):
                    _put_off(delivery, until)
                else:
                    _put_off(delivery, now + _CLAIMED_FOR)
                    requests[delivery] = letter
        for delivery, letter in requests.items():
            self._flying[self._pool.submit(_post, delivery, letter)] = delivery

    def _settle(self, outcomes: list[tuple[Delivery, FeedError | None]]) -> None:
        if not outcomes:
            return
        with sql.transacting():
            for delivery, error in outcomes:
                _settle(delivery, error, clock.now())


def _hosts() -> Iterator[str]:
    """One look-up each, however many deliveries wait."""
    statement, host = "SELECT MIN(host) FROM newsrec_delivery WHERE host > %s", ""
    while host := sql.rows(statement, host)[0][0]:
        yield host


def _post(delivery: Delivery, letter: inbox.Letter) -> FeedError | None:
    limits = replace(Limits.configured(), seconds=SECONDS, size=ANSWER_BYTES)
    try:
        asyncio.run(fetch(_request(delivery, letter), limits)).check_status()
    except FeedError as error:
        return error
    return None


def _request(delivery: Delivery, letter: inbox.Letter) -> Request:
    if delivery.webhook:
        return messages.for_webhook(letter, delivery.webhook, clock.now())
    assert delivery.subscription
    return messages.for_browser(letter, delivery.subscription, clock.now())


def _settle(delivery: Delivery, error: FeedError | None, now: int) -> None:
    refusal = error if isinstance(error, StatusError) else None
    if (webhook := delivery.webhook) and webhook.failure != (failure := str(error or "")):
        Webhook.objects.filter(pk=webhook.pk).update(failure=failure)
    # A webhook's 4xx may be a deployment in progress. A push service means it.
    final = refusal and not refusal.may_pass and (refusal.status == 410 or not webhook)
    if error and not final and delivery.attempts < len(RETRIES):
        asked = retry_time(refusal.retry_after if refusal else None, as_moment(now))
        due = max(now + RETRIES[delivery.attempts], as_time(asked) if asked else 0)
        _put_off(delivery, due, attempted=True)
        return
    _end(delivery)
    if refusal and refusal.status in (404, 410) and not webhook:
        PushSubscription.objects.filter(pk=delivery.subscription_id or 0).delete()
    elif error:
        logger.warning("A notification wasn't delivered: %s %s", delivery.host, error)


def _put_off(delivery: Delivery, until: int, attempted: bool = False) -> None:
    statement = "UPDATE newsrec_delivery SET due_at = %s, attempts = attempts + %s WHERE id = %s"
    sql.run(statement, until, int(attempted), delivery.pk)


def _end(delivery: Delivery) -> None:
    sql.run("DELETE FROM newsrec_delivery WHERE id = %s", delivery.pk)
