"""Triggers a live notification, marks any seen or opened, and sets where they are sent."""

from collections.abc import Collection, Iterable

import httpx

from newsrec.articles import editions
from newsrec.audit.entries import Actor, Kind
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.fetcher.fetch import checked_url
from newsrec.journal import notes as journal
from newsrec.models import (
    Cause,
    Delivery,
    JournalEntry,
    Notification,
    PushSubscription,
    Trigger,
    Unsubscription,
    Webhook,
)
from newsrec.notifications.languages import language_fields
from newsrec.notifications.push import messages, web_push
from newsrec.social import accounts
from newsrec.storage import articles, reader_cache, sql
from newsrec.storage.mongo import Document

MOST_BROWSERS = 10  # of a reader; one more replaces the oldest
MOST_WEBHOOKS = 10


class NoSuchArticle(UserError):
    def __init__(self) -> None:
        super().__init__("No article with that id is published just now.")


def go_live(account_id: str, article_id: str | None, bound: Collection[str] = ()) -> None:
    article = standing(article_id, bound)["number"] if article_id else None
    with sql.writing():
        if account := accounts.find(account_id):
            Trigger.objects.create(
                kind=Cause.LIVE, account=account, article=article, time=clock.now()
            )


def mark_seen(reader_id: str, ids: Collection[int] | None = None) -> None:
    unseen = Notification.objects.filter(reader__id=reader_id, seen_at=None)
    (unseen if ids is None else unseen.filter(pk__in=ids)).update(seen_at=clock.now())
    reader_cache.forget([reader_id])


def mark_opened(reader_id: str, id: int) -> bool:
    """Marks a notification as opened and seen. Returns False if the reader has no such one."""
    theirs = Notification.objects.filter(reader__id=reader_id, pk=id)
    theirs.filter(opened_at=None).update(opened_at=clock.now())
    mark_seen(reader_id, [id])
    return theirs.exists()


def subscribe(
    reader_id: str,
    endpoint: str,
    p256dh: str,
    auth: str,
    asked_in: Iterable[str],
    bound: Collection[str] = (),
) -> int:
    """Subscribes a browser, taking it from any other reader, and returns the subscription's id.

    It hears of the `bound` editions' articles only.
    """
    web_push.check(endpoint, p256dh, auth)
    fields = {
        "host": _host_of(endpoint),
        "p256dh": p256dh,
        "auth": auth,
        **language_fields(asked_in),
    }
    with sql.writing():
        reader = accounts.enrolled(reader_id)
        if PushSubscription.objects.filter(endpoint=endpoint).exclude(reader=reader).delete()[0]:
            journal.unsubscribed(JournalEntry.Kind.PUSH, [endpoint])
        journal.subscribed(JournalEntry.Kind.PUSH, endpoint, reader_id)
        subscription, _ = PushSubscription.objects.update_or_create(
            {**fields, "since": clock.now(), "refused_at": None, "editions": sorted(bound)},
            reader=reader,
            endpoint=endpoint,
        )
        theirs = PushSubscription.objects.filter(reader=reader)
        newest = list(theirs.order_by("-since", "-pk").values_list("pk", flat=True)[:MOST_BROWSERS])
        theirs.exclude(pk__in=newest).delete()
    return subscription.pk


def is_subscribed(reader_id: str, subscription: int) -> bool:
    return PushSubscription.objects.filter(reader__id=reader_id, pk=subscription).exists()


def unsubscribe(reader_id: str, bound: Collection[str] = (), /, **only: object) -> None:
    theirs = PushSubscription.objects.filter(reader__id=reader_id, **only)
    # Whoever knows a browser's address speaks for that browser.
    theirs = theirs if only else editions.rows_within(bound, theirs)
    with sql.writing():
        journal.unsubscribed(JournalEntry.Kind.PUSH, theirs.values_list("endpoint", flat=True))
        if theirs.delete()[0]:
            Unsubscription.note(reader_id, Unsubscription.PUSH)


def put_webhook(actor: Actor, name: str, url: str) -> tuple[Webhook, bool]:
    """Saves and enables a webhook, and returns it and whether it is new. Its secret is kept."""
    actor.require_all_editions("A webhook")
    try:
        checked_url(url)
    except UserError as error:
        raise UserError(f"The url {error}.") from None
    fields: dict[str, object] = {"url": url, "host": _host_of(url), "failure": ""}
    fields |= dict.fromkeys(("failing_since", "paused_until", "disabled_at"))
    with sql.writing():
        if Webhook.objects.exclude(name=name).count() >= MOST_WEBHOOKS:
            raise UserError(f"A site may have up to {MOST_WEBHOOKS} webhooks.")
        if Webhook.objects.filter(name=name).exclude(url=url).exists():
            journal.webhook_changed(name, {"url": url, "host": _host_of(url)})
        webhook, new = Webhook.objects.update_or_create(
            fields, {**fields, "secret": messages.new_secret()}, name=name
        )
        Delivery.objects.filter(webhook=webhook).exclude(host=webhook.host).update(
            host=webhook.host
        )
        actor.did("set", Kind.SETTING, f"webhook {name}", after={"host": webhook.host})
    return webhook, new


def delete_webhook(actor: Actor, name: str) -> bool:
    actor.require_all_editions("A webhook")
    with sql.writing():
        deleted, _ = Webhook.objects.filter(name=name).delete()
        if deleted:
            journal.webhook_changed(name, None)
            actor.did("deleted", Kind.SETTING, f"webhook {name}")
    return bool(deleted)


def standing(article_id: str, bound: Collection[str]) -> Document:
    """Returns a live article of the `bound` editions, or raises NoSuchArticle."""
    found = articles.get(article_id)
    if not found or not editions.may_see(bound, found.get("editions", ())):
        raise NoSuchArticle
    if not articles.facts(found).stands_at(clock.now()):
        raise NoSuchArticle
    return found


def _host_of(url: str) -> str:
    return httpx.URL(url).netloc.decode()
