"""The For you and Hot pages, whose articles the engine picks."""

import secrets
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Literal

from django.http import HttpResponse
from django.utils.translation import gettext as _

from newsrec import engine
from newsrec.base.errors import StoreDown
from newsrec.pages.serving import PageRequest, first_page, next_page
from newsrec.web.app import stories
from newsrec.web.app.decorators import page
from newsrec.web.app.listing import (
    Listing,
    address,
    kept,
    page_number,
    picked,
    render_list,
    wants_part,
)
from newsrec.web.app.teasers import teaser
from newsrec.web.app.templatetags.teasers import as_cards
from newsrec.web.app.visit import NOBODY, PAGE_SIZE, SURFACE, AppVisit
from newsrec_core.query import Query
from newsrec_core.time import DAY

UPDATES = 3
UPDATES_FOR = 7 * DAY  # so that a weekly reader misses none


@page("GET", public=True, cached_for_back=True)
def front(visit: AppVisit) -> HttpResponse:
    new = _story_updates(visit)
    listing = _listing(visit, "recommended", but=new)
    listed = visit.refresh.shown if visit.refresh else []
    updates = [teaser(visit, n, _("New in a story you follow")) for n in new if n not in listed]
    title = _("For you") if visit.visitor.profiling else _("Top stories")
    return _render(visit, listing, title, as_cards(updates) if updates else "")


@page("GET", public=True, cached_for_back=True)
def hot(visit: AppVisit) -> HttpResponse:
    listing = _listing(visit, "hot", but=_story_updates(visit))
    return _render(visit, listing, _("Hot"))


def _render(visit: AppVisit, listing: Listing, title: str, updates: str = "") -> HttpResponse:
    hides_some = False
    if not listing.teasers and visit.visitor.profiling:
        newest = visit.catalogue.newest(visit.now)
        hides_some = bool(len(stories.hidden_by_settings(visit.context(), newest)))
    own = {"title": title, "updates": updates}
    return render_list(visit, "feed.html", listing, own, hides_some=hides_some)


def _listing(visit: AppVisit, name: Literal["recommended", "hot"], but: list[int]) -> Listing:
    if not (reader_id := visit.visitor.profiled_id):
        return _public(visit)
    if (same := kept(visit, name)) is not None:
        return Listing(same, None, is_served=True, is_kept=True)
    exclude = frozenset(visit.catalogue.articles[number].id for number in but)
    # Each link to a further page has a key, so that following it twice gives the same page.
    key = visit.request.GET.get("next")
    query = partial(
        Query, limit=PAGE_SIZE, device=visit.device, exclude=exclude, asked_in=visit.asked_in
    )
    asked = PageRequest(reader_id, name, query, surface=SURFACE, idempotency_key=key)
    if visit.visitor.is_new:
        served, visit.deferred.page = first_page(asked, visit.site_cache)
    else:
        served = next_page(asked, visit.site_cache)
    if served.reader:
        visit.use_reader(served.reader)
    picks = served.slate.picks
    goes_on = len(picks) == PAGE_SIZE and not served.degraded
    return Listing(
        teasers=[
            teaser(visit, pick.article, pick.reason, served.request_id, position, served.cards)
            for position, pick in enumerate(picks, 1)
        ],
        more=address(visit, next=secrets.token_hex(6)) if goes_on else None,
        is_first=not wants_part(visit),
        is_served=not served.degraded,  # or it would say that there is no more
        is_kept=True,
        restarted=served.slate.restarted,
    )


def _public(visit: AppVisit) -> Listing:
    """Returns the hot list and then the newest, alike in each language. No reader is recorded."""
    limit = page_number(visit) * PAGE_SIZE + 1
    query = Query(NOBODY, visit.now, limit=limit, surface=SURFACE, asked_in=visit.asked_in)
    picks = engine.hot_page(query, visit.site_cache.snapshot, visit.site_cache.policy).picks
    return picked(visit, "hot", picks)


def _story_updates(visit: AppVisit) -> list[int]:
    """Returns the new pieces of followed stories that stand above For you, and so in no feed."""
    followed = []
    if visit.visitor.profiling and not visit.visitor.is_new:
        with suppress(StoreDown):
            followed = stories.followed(visit)
    new = chain.from_iterable(story.new for story in followed)
    appeared = {number: visit.site_cache.cards[number].appeared_at for number in new}
    recent = [number for number, time in appeared.items() if time > visit.now - UPDATES_FOR]
    return sorted(recent, key=appeared.__getitem__, reverse=True)[:UPDATES]
