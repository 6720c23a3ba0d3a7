"""Records the outcome of an attempt at a delivery, for the delivery and for its receiver.

Webhooks are treated as Standard Webhooks asks, and push services as RFC 8030 and 8292 do.
"""

import logging
import random

from django.db.models.functions import Coalesce

from newsrec.audit.entries import Actor, Kind
from newsrec.base.time import as_datetime, as_time
from newsrec.fetcher.backoff import retry_time
from newsrec.fetcher.errors import FeedError, StatusError
from newsrec.models import AuditEntry, Delivery, PushSubscription, Webhook
from newsrec.storage import sql
from newsrec_core.time import DAY, HOUR, MINUTE, SECOND

RETRIES = (5 * SECOND, 30 * SECOND, 3 * MINUTE, 20 * MINUTE, HOUR, 4 * HOUR)
WEBHOOK_RETRIES = (*RETRIES, 6 * HOUR, 10 * HOUR)  # all within the day that a notification lasts
JITTER = 0.1  # of a webhook's wait, so that what failed together doesn't come back together
LONGEST_PAUSE = HOUR
DISABLED_AFTER = 5 * DAY  # of nothing but failures

_OVERLOADED = (429, 502, 504)
_SIGNATURE_REFUSED = (401, 403)
_ACTOR = Actor("the courier", AuditEntry.Via.JOB)

logger = logging.getLogger(__name__)


def settle(delivery: Delivery, error: FeedError | None, now: int) -> None:
    refusal = error if isinstance(error, StatusError) else None
    status = refusal.status if refusal else None
    moment = retry_time(refusal.retry_after, as_datetime(now)) if refusal else None
    asked = as_time(moment) if moment else 0
    if delivery.webhook:
        wait = _of_a_webhook(delivery, error, status, asked, now)
    else:
        wait = _of_a_browser(delivery, error, status, now)
    if wait is not None:
        put_off(delivery, max(now + wait, asked), attempted=True)
        return
    end(delivery)
    if error and status != 410:
        logger.warning("A notification wasn't delivered: %s %s", delivery.host, error)


def put_off(delivery: Delivery, until: int, attempted: bool = False) -> None:
    statement = "UPDATE newsrec_delivery SET due_at = %s, attempts = attempts + %s WHERE id = %s"
    sql.run(statement, until, int(attempted), delivery.pk)


def end(delivery: Delivery) -> None:
    sql.run("DELETE FROM newsrec_delivery WHERE id = %s", delivery.pk)


def _of_a_browser(
    delivery: Delivery, error: FeedError | None, status: int | None, now: int
) -> int | None:
    """Notes a push service's answer, and returns the wait before a retry, or None for no retry."""
    assert delivery.subscription
    subscription = PushSubscription.objects.filter(pk=delivery.subscription.pk)
    if error is None:
        if delivery.subscription.refused_at:
            subscription.update(refused_at=None)
        return None
    if status in (404, 410):
        subscription.delete()
        return None
    if status in _SIGNATURE_REFUSED:  # which is about the site, and may be put right in time
        subscription.update(refused_at=now)
    elif isinstance(error, StatusError) and not error.is_transient:
        return None
    return RETRIES[delivery.attempts] if delivery.attempts < len(RETRIES) else None


def _of_a_webhook(
    delivery: Delivery, error: FeedError | None, status: int | None, asked: int, now: int
) -> int | None:
    """Notes a webhook's answer, and returns the wait before a retry, or None for no retry."""
    assert delivery.webhook
    known = delivery.webhook
    # An answer says nothing of a webhook that has since been disabled, or given another address.
    webhook = Webhook.objects.filter(pk=known.pk, url=known.url, disabled_at=None)
    if error is None:
        if known.failure:
            webhook.update(failure="", failing_since=None)
        return None
    webhook.update(failure=str(error), failing_since=Coalesce("failing_since", now))
    # The delivery's own retries show that it wasn't only two short outages, days apart.
    has_lasted = now - (known.failing_since or now) >= DISABLED_AFTER
    is_gone = status == 410 or (has_lasted and delivery.attempts >= len(RETRIES))
    if is_gone and webhook.update(disabled_at=now):
        _drop_deliveries(known, error)
        return None
    if delivery.attempts >= len(WEBHOOK_RETRIES):
        return None
    wait = round(WEBHOOK_RETRIES[delivery.attempts] * random.uniform(1, 1 + JITTER))
    if asked or status in _OVERLOADED:
        until = min(asked, now + LONGEST_PAUSE) or now + min(wait, MINUTE)
        webhook.exclude(paused_until__gte=until).update(paused_until=until)
    return wait


def _drop_deliveries(disabled: Webhook, error: FeedError) -> None:
    Delivery.objects.filter(webhook=disabled).delete()
    _ACTOR.did("disabled", Kind.SETTING, f"webhook {disabled.name}", after={"why": str(error)})
    logger.warning("The webhook %s is disabled: it %s", disabled.name, error)
