"""Saved, History and Following: the reader's own lists."""

from dataclasses import replace
from itertools import chain, islice

import numpy as np
from django.http import HttpResponse
from django.utils.translation import gettext as _

from newsrec.articles.corrections import has_page
from newsrec.articles.wording import when
from newsrec.engine import FILTERS
from newsrec.pages import readers
from newsrec.social import accounts, lists
from newsrec.social.wording import names
from newsrec.web.app import stories
from newsrec.web.app.decorators import page
from newsrec.web.app.layout import render_page
from newsrec.web.app.listing import Listing, paged, render_list
from newsrec.web.app.teasers import Gone, Teaser, teaser
from newsrec.web.app.tickets import Ticket
from newsrec.web.app.visit import AppVisit
from newsrec_core.arrays import Numbers
from newsrec_core.event import EventType
from ranking import filters
from recall.followed import FOLLOWED

NEW_PER_STORY = 6
FROM_ACCOUNTS = 8


@page("GET")
def saved(visit: AppVisit) -> HttpResponse:
    listing = _listing(visit, EventType.COLLECT, _("Saved %s"))
    empty = _("Nothing here yet. Press Save on an article to keep it for later.")
    return render_list(visit, "library.html", listing, {"title": _("Saved"), "empty": empty})


@page("GET")
def history(visit: AppVisit) -> HttpResponse:
    listing = _listing(visit, EventType.READ, _("Read %s"))
    empty = _("Nothing here yet. The articles that you open are listed here.")
    return render_list(visit, "library.html", listing, {"title": _("History"), "empty": empty})


@page("GET")
def following(visit: AppVisit) -> HttpResponse:
    followed = []
    for story in stories.followed(visit):
        number, reason = story.article.number, _("New in a story you follow")
        is_listed = _listed(visit, number)
        first = teaser(visit, number, "") if is_listed else Gone.of(visit, story.article, "")
        new = [teaser(visit, n, reason) for n in story.new[:NEW_PER_STORY]]
        followed.append((number, first, new, len(story.new), story.hides_new(visit)))
    context = {"title": _("Following"), "stories": followed, **_from_accounts(visit)}
    return render_page(visit, "following.html", context)


def _from_accounts(visit: AppVisit) -> dict[str, object]:
    """Returns the unread articles that followed readers liked, and those by followed bylines."""
    context = visit.context("section")
    reader = readers.with_sources(context.query.reader, visit.site_cache.policy)
    context, circle = context._replace(query=replace(context.query, reader=reader)), reader.circle

    def unread(articles: Numbers) -> list[int]:
        allowed = (*FILTERS, filters.foreign)
        parts = (part.tolist() for part in filters.matching(context, articles, allowed))
        return list(islice(chain.from_iterable(parts), FROM_ACCOUNTS))

    def liked_by(number: int) -> str:
        friends = circle.friends[number]
        named = [account for id in friends[:2] if (account := accounts.find(id))]
        return _("Liked or shared by %s") % names(named, len(friends))

    written = FOLLOWED.recall(context)
    both = context.catalogue.known(np.concatenate((circle.liked, written)))
    return {
        "liked": [teaser(visit, n, liked_by(n)) for n in unread(circle.liked)],
        "written": [teaser(visit, n, FOLLOWED.reason) for n in unread(written)],
        "hides_some": bool(len(stories.hidden_by_settings(context, both))),
        "follows_accounts": lambda: lists.of(accounts.find(visit.reader.id), "follows").exists(),
    }


def _listing(visit: AppVisit, kind: EventType, reason: str) -> Listing:
    times, context = visit.history.in_effect(kind), visit.context()

    def shown(number: int) -> Teaser | Gone:
        article = visit.catalogue.articles[number]
        done = reason % when(times[number], visit.now, visit.renderer.language)
        if not _listed(visit, number):
            ticket = Ticket(number, visit.now).text(visit.reader.id)
            gone = Gone.of(visit, article, done)
            return replace(gone, ticket=ticket) if kind == EventType.COLLECT else gone
        story = stories.StoryPieces.of(visit, context, article)
        # It has no ticket, since the site didn't suggest it.
        return teaser(visit, number, done)._replace(ticket="", new_pieces=len(story.new))

    return paged(visit, (number for number in times if number in visit.catalogue.articles), shown)


def _listed(visit: AppVisit, number: int) -> bool:
    article = visit.catalogue.articles.get(number)
    return article is not None and has_page(
        article, visit.site_cache.cards[number].retracted, visit.now
    )
