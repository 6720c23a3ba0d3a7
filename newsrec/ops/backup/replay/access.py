"""Applies the journal's entries about API keys, the desk's people, webhooks and feeds."""

from django.contrib.auth.models import User

from newsrec.base.time import as_datetime
from newsrec.models import ApiKey, FeedSource, JournalEntry, Member, SiteArchive, Webhook


def keys(entries: list[JournalEntry]) -> None:
    for each in entries:
        working = ApiKey.objects.filter(digest=each.subject, revoked_at=None)
        working.update(revoked_at=as_datetime(each.time))


def people(entries: list[JournalEntry]) -> None:
    for each in entries:
        for user in (named := User.objects.filter(username=each.subject)):
            named.update(**each.details["user"])
            if member := each.details["member"]:
                Member(user=user, **member).save()


def webhooks(entries: list[JournalEntry]) -> None:
    """Updates or deletes webhooks. One that was made again has a new secret, so stays deleted."""
    for each in entries:
        named = Webhook.objects.filter(name=each.subject)
        if address := each.details["address"]:
            named.update(**address)
        else:
            named.delete()


def feeds(entries: list[JournalEntry]) -> None:
    for url, is_polled in {each.subject: each.details["is_polled"] for each in entries}.items():
        if not is_polled:
            FeedSource.objects.filter(url=url).delete()
            SiteArchive.objects.filter(address=url).delete()
