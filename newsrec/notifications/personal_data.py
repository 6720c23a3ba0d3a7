"""A reader's subscriptions to highlights and push, and what they were sent."""

from typing import Any

from django.db.models import Q

from newsrec.models import (
    Cause,
    Delivery,
    Follow,
    Held,
    Mailing,
    Notification,
    PushSubscription,
    SocialAccount,
    Subscription,
    Trigger,
    Unfollow,
    Unsubscription,
)
from newsrec.social.personal_data import by_account
from newsrec.storage.log.one_reader import article_ids
from newsrec.storage.mongo import Document
from newsrec.storage.reader_data import listed, move_rows, plain_table, table


def _highlights(reader_id: str) -> Document:
    choices = ("email", "asked_email", "hour", "language", "asked_in")
    fields = (*choices, "asked_at", "confirmed_at", "bounced_at")
    found = listed(Subscription.objects.filter(reader_id=reader_id), *fields)
    return {"highlights": found[0] if found else None}


def _merge_highlights(source: str, target: str) -> None:
    if Subscription.objects.filter(reader_id=source, confirmed_at__isnull=False).exists():
        Subscription.objects.filter(reader_id=target, confirmed_at=None).delete()
    move_rows(Subscription, source, target)


def _mailings(reader_id: str) -> Document:
    mailings = listed(Mailing.objects.filter(reader_id=reader_id), "request_id", "time", "articles")
    ids = article_ids({number for each in mailings for number in each["articles"]})
    return {"mailings": [m | {"articles": [ids[n] for n in m["articles"]]} for m in mailings]}


def _push(account: SocialAccount) -> Document:
    """Returns what push holds. Deliveries and the triggers of likes and follows only repeat it."""
    fields, unseen = ("kind", "article", "time"), {"seen_at": None, "opened_at": None}
    sent = Notification.objects.filter(reader=account).order_by("time")
    held = Held.objects.filter(reader=account).order_by("time")
    browsers = PushSubscription.objects.filter(reader=account)
    live = Trigger.objects.filter(kind=Cause.LIVE, account=account)
    return {
        "notifications": [
            *(each | {"held": False} for each in listed(sent, *fields, *unseen)),
            *(each | unseen | {"held": True} for each in listed(held, *fields)),
        ],
        "push_subscriptions": listed(browsers, "endpoint", "since", "language", "asked_in"),
        "went_live": listed(live, "article", "time"),
    }


def _merge_push(source: SocialAccount, target: SocialAccount) -> None:
    _rename_in_notifications(source, target)
    for model in (Notification, Held):
        known = model.objects.filter(reader=target).values("subject")
        model.objects.filter(reader=source).exclude(subject__in=known).update(reader=target)
    PushSubscription.objects.filter(reader=source).update(reader=target)


def _rename_in_notifications(source: SocialAccount, target: SocialAccount) -> None:
    """Makes notifications that name the source account name the target instead.

    Only those who have followed the source, or one of its followers, can have been told of it.
    """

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


PERSONAL_DATA = (
    table(Subscription, _highlights, merge=_merge_highlights),
    table(Mailing, _mailings),
    plain_table(Unsubscription, "unsubscribed", "time", **{"from": "channel"}),
    by_account((Notification, Held, PushSubscription, Delivery, Trigger), _push, _merge_push),
)
