"""Delivers notifications through the guarded fetcher, at least once each, with retries."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace

from newsrec.base import clock
from newsrec.fetcher.errors import FeedError
from newsrec.fetcher.fetch import Limits, Request, fetch
from newsrec.models import Delivery
from newsrec.notifications.push import filters, inbox, messages, outcomes
from newsrec.storage import sql
from newsrec_core.time import DAY, MINUTE

STALE_AFTER = DAY
AT_ONCE = 96
TO_A_HOST = 32  # at once, so that one that hangs holds up no other
SECONDS = 15  # for an answer, which is the least that Standard Webhooks recommends
_CLAIMED_FOR = MINUTE  # after which an attempt that a crash cut short is made again
_GATHER_SECONDS = 0.05


class Deliverer:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(AT_ONCE, "courier")
        self._in_flight: dict[Future[FeedError | None], Delivery] = {}

    def step(self) -> bool:
        """Settles finished attempts, starts those due, and returns whether any are under way."""
        if self._in_flight:
            finished, _ = wait(self._in_flight, _GATHER_SECONDS)
            self._settle([(self._in_flight.pop(future), future.result()) for future in finished])
        self._start(list(self._due()))
        return bool(self._in_flight)

    def _due(self) -> Iterator[Delivery]:
        busy = Counter(each.host for each in self._in_flight.values())
        room = AT_ONCE - len(self._in_flight)
        hosts, now = sorted(_hosts(), key=busy.__getitem__), clock.now()
        due = Delivery.objects.select_related("notification", "subscription", "webhook")
        for wide in (False, True):
            for host in hosts:
                theirs = due.filter(host=host, wide__in=[wide], due_at__lte=now).order_by("due_at")
                found = list(theirs[: min(room, TO_A_HOST - busy[host])])
                busy[host], room = busy[host] + len(found), room - len(found)
                yield from found

    def _start(self, deliveries: list[Delivery]) -> None:
        """Starts deliveries, but drops what was read, withdrawn or blocked since admission."""
        if not deliveries:
            return
        now = clock.now()
        fresh = {d.notification for d in deliveries if now - d.notification.time < STALE_AFTER}
        items = {each.notification: each for each in inbox.items_for(list(fresh), filters.sendable)}
        requests = {}
        with sql.transacting():
            for delivery in deliveries:
                item, webhook = items.get(delivery.notification), delivery.webhook
                bound = delivery.subscription.editions if delivery.subscription else ()
                if item is None or not item.is_for(bound) or (webhook and webhook.disabled_at):
                    outcomes.end(delivery)
                elif webhook and webhook.paused_until and webhook.paused_until > now:
                    outcomes.put_off(delivery, webhook.paused_until)
                elif until := item.recipient.quiet_until(now):
                    outcomes.put_off(delivery, until)
                else:
                    outcomes.put_off(delivery, now + _CLAIMED_FOR)
                    requests[delivery] = item
        for delivery, item in requests.items():
            self._in_flight[self._pool.submit(_post, delivery, item)] = delivery

    def _settle(self, attempts: list[tuple[Delivery, FeedError | None]]) -> None:
        if not attempts:
            return
        with sql.transacting():
            for delivery, error in attempts:
                outcomes.settle(delivery, error, clock.now())


def _hosts() -> Iterator[str]:
    """Yields the hosts that have deliveries, with one index look-up each however many wait."""
    statement, host = "SELECT MIN(host) FROM newsrec_delivery WHERE host > %s", ""
    while host := sql.rows(statement, host)[0][0]:
        yield host


def _post(delivery: Delivery, item: inbox.InboxItem) -> FeedError | None:
    limits = replace(Limits.configured(), seconds=SECONDS)
    try:
        asyncio.run(fetch(_request(delivery, item), limits)).check_status()
    except FeedError as error:
        return error
    return None


def _request(delivery: Delivery, item: inbox.InboxItem) -> Request:
    if delivery.webhook:
        return messages.for_webhook(item, delivery.webhook, clock.now())
    assert delivery.subscription
    return messages.for_browser(item, delivery.subscription, clock.now())
