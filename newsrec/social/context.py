"""Finds the followed accounts that have liked or shared an article, or any on a topic."""

from collections import defaultdict
from typing import NamedTuple

from newsrec.models import SocialAccount
from newsrec.social import accounts, circles
from newsrec.social.endorsements import KEPT
from newsrec_core.arrays import Numbers, numbers
from newsrec_core.catalogue import Catalogue, codes_of
from newsrec_core.context import Context
from ranking import filters


class Engaged(NamedTuple):
    account: SocialAccount
    articles: list[int]  # the latest first
    time: int  # of the latest


def engaged(context: Context, articles: Numbers) -> list[Engaged]:
    """Returns the followed accounts that liked or shared any of the articles, the latest first."""
    reader = context.query.reader
    showable = filters.keep(context, articles, (*filters.BARRED, filters.unrequested))
    if not reader.profile.follows:
        return []
    likes = defaultdict(list)
    for like in circles.likes_for(reader.id, context.query.time - KEPT, showable.tolist()):
        likes[like.friend].append(like)
    friends = {a.id: a for a in accounts.by_number(accounts.numbers_of(likes).values()).values()}
    return [
        Engaged(friends[id], [like.article for like in theirs], theirs[0].time)
        for id, theirs in likes.items()
        if id in friends
    ]


def on_topic(catalogue: Catalogue, topic: str, time: int) -> Numbers:
    """Returns the articles whose category, or one of whose first tags or keywords, is `topic`."""
    articles, code = catalogue.everything.as_of(time), numbers(codes_of([topic]))
    about = catalogue.labelled(articles, "category", topic.casefold())
    for subjects in (catalogue.tags, catalogue.keywords):
        about |= (subjects[articles] == code).any(axis=1)
    return articles.compress(about)
