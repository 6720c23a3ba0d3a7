"""Follows and unfollows stories, by any of their pieces."""

from django.db import transaction

from newsrec.base import clock
from newsrec.models import StoryFollow
from newsrec.storage import articles, reader_cache

MOST = 50


class TooManyFollows(Exception):
    """A reader follows too many stories. They are limited because the front page checks each."""


def follow(reader_id: str, article: int) -> None:
    """Follows the story that this article belongs to, unless the reader does already."""
    own, followed = _stories(reader_id, article)
    if own in followed.values():
        return
    theirs = StoryFollow.objects.filter(reader_id=reader_id)
    with transaction.atomic():
        # Stories that have merged count as one.
        if theirs.count() - len(followed) + len(set(followed.values())) >= MOST:
            raise TooManyFollows
        theirs.get_or_create({"since": clock.now()}, reader_id=reader_id, article=article)
    reader_cache.forget([reader_id])


def unfollow(reader_id: str, article: int) -> None:
    """Stops following the story that this article belongs to."""
    own, followed = _stories(reader_id, article)
    pieces = [piece for piece, story in followed.items() if story == own]
    StoryFollow.objects.filter(reader_id=reader_id, article__in=pieces).delete()
    reader_cache.forget([reader_id])


def _stories(reader_id: str, article: int) -> tuple[int, dict[int, int]]:
    """Returns the article's story, and the story of each piece that the reader follows one by."""
    pieces = list(StoryFollow.objects.filter(reader_id=reader_id).values_list("article", flat=True))
    stored = map(articles.facts, articles.by_number([article, *pieces]))
    stories = {each.number: each.story for each in stored}
    return stories.get(article) or article, {piece: stories.get(piece) or piece for piece in pieces}
