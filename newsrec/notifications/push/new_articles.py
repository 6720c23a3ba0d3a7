"""Notices articles as they are published, and as they are found to belong to a story."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import Min

from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.base.parts import in_parts
from newsrec.models import Cause, Endorsement, SocialAccount, StoryFollow, Trigger
from newsrec.storage import articles, sql
from newsrec_core.article import Article
from newsrec_core.time import HOUR

AT_ONCE = 500  # the newest; so many at once are an import, and no budget could take more


class ArticleWatcher:
    def __init__(self) -> None:
        self._looked: tuple[datetime, int] | None = None  # by MongoDB's clock, and by ours

    def look(self) -> None:
        started, now = articles.server_time(), clock.now()
        window = range(now - round(policy().push_window_hours * HOUR), now + 1)
        appeared = {
            articles.facts(found): max(found["published_at"], found.get("arrived_at", 0))
            for found in articles.fresh(window, self._looked, AT_ONCE)
        }
        standing = {
            article: time
            for article, time in appeared.items()
            if article.stands_at(now) and article.kind != "sponsored"
        }
        if standing:
            triggers = [*_published(standing), *_in_stories(standing), *_liked_early(standing)]
            known = Trigger.objects.values_list("key", flat=True)
            keys = set(sql.among(known, "key", (trigger.key for trigger in triggers)))
            if new := [trigger for trigger in triggers if trigger.key not in keys]:
                with sql.transacting():
                    Trigger.objects.bulk_create(new, ignore_conflicts=True)
        self._looked = started, now


def _published(appeared: dict[Article, int]) -> Iterator[Trigger]:
    """Yields a trigger for each followed account's newest article. A byline may name a reader."""
    newest: dict[str, Article] = {}
    for article in appeared:
        for byline in reversed(article.bylines):
            newest.setdefault(byline.id, article)
            newest.setdefault(byline.name, article)
    for part in in_parts(newest):
        followed = SocialAccount.objects.filter(id__in=part, followers__gt=0)
        numbers = dict(followed.values_list("id", "number"))
        for id in filter(numbers.__contains__, part):
            yield _trigger(Cause.PUBLISHED, newest[id], appeared[newest[id]], numbers[id])


def _in_stories(appeared: dict[Article, int]) -> Iterator[Trigger]:
    """Yields a trigger for each article in a story, and another when it may have more followers.

    That is when it moves to another story, or is analysed and draws other pieces into its own.
    """
    if StoryFollow.objects.exists():
        for article, time in appeared.items():
            if article.story:
                state = f"{article.story}:{bool(article.vector):d}"
                yield _trigger(Cause.STORY, article, time, state=state)


def _liked_early(appeared: dict[Article, int]) -> Iterator[Trigger]:
    """Yields a trigger for each article that was liked before the article itself arrived."""
    liked = Endorsement.objects.filter(article__in=[article.number for article in appeared])
    first = dict(liked.values_list("article").annotate(Min("time")))
    for article, time in appeared.items():
        if first.get(article.number, time) < time:
            yield _trigger(Cause.LIKED, article, time)


def _trigger(
    kind: Cause, article: Article, time: int, account: int | None = None, state: str = ""
) -> Trigger:
    key = f"{kind}:{article.number}:{account or state}"
    return Trigger(kind=kind, article=article.number, account_id=account, time=time, key=key)
