"""Adds and polls sources without the commands' wait for pages."""

import math

from newsrec.audit.entries import COMMAND_LINE
from newsrec.models import FeedSource
from newsrec.sources.polling import editing
from newsrec.sources.polling.rounds import poll_all
from newsrec.storage import articles


def add(url, **choices):
    editing.put(COMMAND_LINE, url, "", choices)
    return poll()


def poll(seconds=math.inf, report=None):
    """Polls every source, and returns the newest as it is then stored."""
    poll_all(list(FeedSource.objects.all()), seconds, report)
    return FeedSource.objects.latest("pk")


def live():
    standing = articles.collection().find({"withdrawn_at": {"$exists": False}})
    return sorted(each["title"] for each in standing)


def titles(cms):
    return sorted(post["title"] for n, post in cms.posts.items() if n not in cms.hidden)
