"""Adds, changes and removes feed sources in somebody's name."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.forms import model_to_dict
from django.utils import timezone

from newsrec.articles import editions
from newsrec.audit.entries import Actor, Kind
from newsrec.base.errors import UserError
from newsrec.journal import notes as journal
from newsrec.models import FeedSource, SiteArchive
from newsrec.scheduling import controls
from newsrec.sources.jobs import FEEDS
from newsrec.sources.polling import sources
from newsrec.sources.web_pages import full_text

CHOICES = ("interval_minutes", "full_text", "category", "publisher", "editions")


@transaction.atomic
def put(actor: Actor, url: str, title: str, choices: Mapping[str, Any]) -> tuple[FeedSource, bool]:
    """Adds a source or changes the given choices, and returns it and whether it is new."""
    if choices.get("full_text"):
        full_text.check_installed()
    address = sources.address_of(url)
    source = FeedSource.objects.filter(url=address).first() or FeedSource(url=address)
    is_new = source.pk is None
    if not is_new:
        _require_own(actor, source)
    before = {} if is_new else model_to_dict(source, CHOICES)
    source.title = source.title or sources.short_title(title)
    for name, value in choices.items():
        setattr(source, name, value)
    source.editions = editions.chosen(actor.editions, source.editions)
    if choices:
        # The choices apply to the entries that the feed holds now, so it must be read again.
        source.conditions = {}
        if source.archive:
            source.archive.sitemaps.update(conditions={})
    _check(source)
    source.save()
    if is_new:
        journal.feed_changed(source.url, is_polled=True)
    if (after := model_to_dict(source, CHOICES)) != before:
        actor.did("added" if is_new else "edited", Kind.FEED, source.url, before, after)
    return source, is_new


@transaction.atomic
def add(actor: Actor, url: str, choices: Mapping[str, Any]) -> FeedSource:
    source, is_new = put(actor, url, "", choices)
    if not is_new:
        raise UserError(f"{source.url} is a source already.")
    return source


def change(actor: Actor, source: FeedSource, choices: Mapping[str, Any]) -> bool:
    """Gives a source these choices, and returns False if it had them."""
    if changed := choices != model_to_dict(source, CHOICES):
        put(actor, source.url, "", choices)
    return changed


@transaction.atomic
def remove(actor: Actor, source: FeedSource) -> None:
    _require_own(actor, source)
    actor.did("removed", Kind.FEED, source.url, before=model_to_dict(source, CHOICES))
    journal.feed_changed(source.url, is_polled=False)
    source.delete()
    SiteArchive.objects.filter(address=source.url).delete()


def poll_now(actor: Actor, source: FeedSource) -> None:
    """Queues a poll at once. That overrides our own back-off, but not the server's Retry-After."""
    _require_own(actor, source)
    if source.retry_at and source.retry_at > timezone.now():
        until = timezone.localtime(source.retry_at)
        raise UserError(f"Its server asked for no request before {until:%Y-%m-%d %H:%M}.")
    FeedSource.objects.filter(pk=source.pk).update(due_at=timezone.now())
    controls.queue(FEEDS.name)
    actor.did("polled", Kind.FEED, source.url)


def _require_own(actor: Actor, source: FeedSource) -> None:
    if not editions.may_change(actor.editions, source.editions):
        raise PermissionDenied(f"{source.url} is a source already, and not only for your editions.")


def _check(source: FeedSource) -> None:
    try:
        source.clean_fields()
    except ValidationError as error:
        faults = (f"{name}: {' '.join(said)}" for name, said in error.message_dict.items())
        raise UserError(f"{source.url} wasn't saved. {' '.join(faults)}") from None
