"""Notifications as their readers get them: checked once more, and put into words."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from newsrec.articles import editions
from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.models import Cause, Notification, SocialAccount
from newsrec.notifications.push import filters, recipients
from newsrec.notifications.push.candidates import NotificationCandidate
from newsrec.notifications.push.recipients import Recipient
from newsrec.social import accounts
from newsrec.social.wording import names
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.text.language.direction import Direction, direction_of
from newsrec.text.plain_text import shortened

TITLE_LENGTH = 200
LOOKED_AT = 300  # of a reader's latest

Check = Callable[
    [Sequence[NotificationCandidate], filters.Recipients, int], list[NotificationCandidate]
]


@dataclass(frozen=True)
class InboxItem:
    notification: Notification
    recipient: Recipient
    context: list[SocialAccount]
    account: SocialAccount | None
    article: Document | None

    @property
    def title(self) -> str | None:
        return shortened(self.article["title"], TITLE_LENGTH) if self.article else None

    @property
    def direction(self) -> Direction:
        """The direction of its title, or of its text if it has none."""
        return direction_of(self.title or self.text, (self.article or {}).get("written_in", ""))

    @property
    def text(self) -> str:
        """The sentence that says what happened, in the active language."""
        who = names(self.context)
        match self.notification.kind:
            case Cause.LIKED:
                return _("Liked or shared by %s") % who
            case Cause.FOLLOWED:
                whom = names([self.account] if self.account else [])
                return _("%(who)s followed %(whom)s") % {"who": who, "whom": whom}
            case Cause.PUBLISHED:
                return _("New from %s") % who
            case Cause.LIVE:
                return _("%s is live") % who
            case Cause.STORY:
                return _("New in a story you follow")
            case _:
                return _("Breaking news")

    def is_for(self, bound: Collection[str]) -> bool:
        """Returns whether it may be shown in these editions, as it may if it has no article."""
        return editions.may_see(bound, (self.article or {}).get("editions", ()))

    def fields(self) -> dict[str, Any]:
        """Returns the notification as the API and webhooks give it."""
        article = self.article or {}
        return {
            "id": self.notification.pk,
            "kind": self.notification.kind,
            "article_id": article.get("_id"),
            "reader_id": self.account and self.account.id,
            "context": [account.id for account in self.context],
            "text": self.text,
            "title": self.title,
            "url": article.get("url"),
            "time": format_time(self.notification.time),
            "seen": self.notification.seen_at is not None,
        }


def of(reader_id: str, **only: object) -> list[InboxItem]:
    """Returns a reader's inbox, the latest first."""
    theirs = Notification.objects.filter(reader__id=reader_id, **only).order_by("-time", "-pk")
    return items_for(list(theirs[:LOOKED_AT]), filters.showable)


def items_for(notifications: Sequence[Notification], check: Check) -> list[InboxItem]:
    """Returns an item for each notification that passes the check, in their order."""
    if not notifications:
        return []
    theirs = recipients.load(each.reader_id for each in notifications)
    candidates = [
        NotificationCandidate.of(each) for each in notifications if each.reader_id in theirs
    ]
    passed = {(each.reader, each.subject): each for each in check(candidates, theirs, clock.now())}
    named = accounts.by_number(n for c in passed.values() for n in (c.account, *c.context) if n)
    found = articles.by_number({each.article for each in passed.values() if each.article})
    documents = {document["number"]: document for document in found}
    return [
        InboxItem(
            each,
            theirs[candidate.reader],
            [named[number] for number in candidate.context if number in named],
            named.get(candidate.account or 0),
            documents.get(candidate.article),
        )
        for each in notifications
        if (candidate := passed.get((each.reader_id, each.subject)))
    ]
