"""Merges, erases and downloads a reader's personal data in the social graph and in push."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db.models import Q

from newsrec.base.parts import in_parts
from newsrec.base.time import format_time
from newsrec.models import (
    Follow,
    Held,
    Notification,
    PushSubscription,
    SocialAccount,
    Suggestion,
    Trigger,
    Unfollow,
)
from newsrec.social import accounts, changes
from newsrec.social.changes import RELATIONS, RelationChange
from newsrec.storage import sql
from newsrec.storage.log import one_reader
from newsrec_core.byline import Byline


def merge(source_id: str, target_id: str) -> None:
    """Merges one reader into another, who keeps their name and the more private settings."""
    with sql.writing():
        source, target = (_account_of(id) for id in (source_id, target_id))
        if source is None or Byline.of(target_id):
            return
        if target is None:
            SocialAccount.objects.filter(pk=source.pk).update(id=target_id)
            return
        target.name = target.name or source.name
        target.shares_activity &= source.shares_activity
        target.push_off_at = target.push_off_at or source.push_off_at
        target.save(update_fields=["name", "shares_activity", "push_off_at"])
        _rename_in_notifications(source, target)
        for part in in_parts(_relations_moved(source, target), changes.AT_ONCE):
            changes.apply(part)
        for model in (Notification, Held):
            known = model.objects.filter(reader=target).values("subject")
            model.objects.filter(reader=source).exclude(subject__in=known).update(reader=target)
        for own in (PushSubscription, Suggestion, Unfollow):
            own.objects.filter(reader=source).update(reader=target)


def erase(reader_id: str) -> None:
    with sql.writing():
        if account := _account_of(reader_id):
            followed = Follow.objects.filter(reader=account).values_list("other", flat=True)
            changes.count_followers(Counter(dict.fromkeys(followed, -1)))
            account.delete()


def download(reader_id: str) -> dict[str, Any] | None:
    """Returns a reader's own data, which leaves out who has blocked, muted or listed them."""
    if (account := _account_of(reader_id)) is None:
        return None
    notifications: list[tuple[bool, Any]] = [
        (model is Held, each)
        for model in (Notification, Held)
        for each in model.objects.filter(reader=account).order_by("time").values()
    ]
    ids = one_reader.article_ids({each["article"] for _, each in notifications} - {None})
    return {
        "name": account.name,
        "shares_activity": account.shares_activity,
        "notifications_off_since": account.push_off_at and format_time(account.push_off_at),
        **{f"{name}s": _others(model, account, "since") for name, model in RELATIONS.items()},
        "unfollows": _others(Unfollow, account, "since", "until"),
        "followers": account.followers,
        "suggestions": _others(Suggestion, account, "time", "followed_at", "dismissed_at"),
        "notifications": [
            {"kind": each["kind"], "article_id": ids.get(each["article"]), "held": held}
            | _times(each, "time", "seen_at", "opened_at")
            for held, each in notifications
        ],
        "push_subscriptions": [
            {"endpoint": each["endpoint"], **_times(each, "since")}
            for each in PushSubscription.objects.filter(reader=account).values()
        ],
    }


def _account_of(reader_id: str) -> SocialAccount | None:
    """Returns a reader's account, or None for a byline, which can't be erased as a reader."""
    account = accounts.find(reader_id)
    return None if account is None or account.byline else account


def _relations_moved(source: SocialAccount, target: SocialAccount) -> list[RelationChange]:
    moved = []
    for relation, model in RELATIONS.items():
        rows = model._default_manager.filter(Q(reader=source) | Q(other=source))
        for *ids, since in rows.values_list("reader__id", "other__id", "since"):
            reader_id, other_id = (target.id if id == source.id else id for id in ids)
            moved.append(RelationChange(reader_id, other_id, relation, time=since))
    return [change for change in moved if not change.fault]


def _rename_in_notifications(source: SocialAccount, target: SocialAccount) -> None:
    """Makes notifications that name the source account name the target instead."""

    def having_followed(others: Any) -> Q:
        now, once = (
            Q(reader__in=model.objects.filter(other__in=others).values("reader"))
            for model in (Follow, Unfollow)
        )
        return now | once

    followers = Follow.objects.filter(other=source).values("reader")
    for model in (Notification, Held):
        about = model.objects.filter(account=source.number).exclude(reader=target)
        about.filter(having_followed([source.pk]) | having_followed(followers)).update(
            account=target.number
        )
        theirs = model.objects.filter(having_followed([source.pk])).exclude(reader=target)
        likely = theirs.filter(context__icontains=str(source.number))  # as text, so 12 finds 123
        for pk, context in list(likely.values_list("pk", "context")):
            if source.number in context:
                renamed = (target.number if each == source.number else each for each in context)
                model.objects.filter(pk=pk).update(context=list(dict.fromkeys(renamed)))
    Trigger.objects.filter(actor=source).update(actor=target)
    Trigger.objects.filter(account=source).update(account=target)


def _others(model: Any, reader: SocialAccount, *times: str) -> list[dict[str, Any]]:
    rows = model.objects.filter(reader=reader).select_related("other").order_by("pk")
    return [{"account": accounts.name_of(row.other), **_times(vars(row), *times)} for row in rows]


def _times(row: Mapping[str, Any], *names: str) -> dict[str, str | None]:
    return {name: format_time(row[name]) if row.get(name) else None for name in names}
