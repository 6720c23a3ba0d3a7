"""Follows and unfollows stories."""

from collections.abc import Collection

from django.db import transaction

from newsrec.base import clock
from newsrec.models import StoryFollow

MOST = 50


class TooManyFollows(Exception):
    """A reader follows too many stories. They are limited because the front page checks each."""


def follow(reader_id: str, article: int) -> None:
    """Follows the story that this article belongs to."""
    theirs = StoryFollow.objects.filter(reader_id=reader_id)
    with transaction.atomic():
        if theirs.count() >= MOST:
            raise TooManyFollows
        theirs.get_or_create({"since": clock.now()}, reader_id=reader_id, article=article)


def unfollow(reader_id: str, articles: Collection[int]) -> None:
    """Stops following the story that has these articles."""
    StoryFollow.objects.filter(reader_id=reader_id, article__in=articles).delete()
