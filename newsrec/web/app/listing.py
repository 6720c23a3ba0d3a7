"""A list of articles that goes on over several pages."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from itertools import islice
from math import ceil
from typing import TypeVar

import numpy as np
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.encoding import escape_uri_path
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from newsrec.web.app.layout import framed
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.teasers import Gone, Teaser, teaser
from newsrec.web.app.visit import PAGE_SIZE, SURFACE, AppVisit
from newsrec_core.arrays import Numbers, numbers
from newsrec_core.context import Context
from newsrec_core.rule import ListName
from newsrec_core.slate import Pick
from ranking import filters

LAST_PAGE = 500
_NO_INDEX = SafeString('<meta name="robots" content="noindex">')

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Listing:
    teasers: Sequence[Teaser | Gone]
    more: str | None  # the address of the next page
    is_first: bool = True
    is_served: bool = False  # by the engine, so that asking again gives other articles
    restarted: bool = False
    is_kept: bool = False  # Back finds the same articles in it, and not the present ones


def page_number(visit: AppVisit) -> int:
    given = visit.request.GET.get("page", "1")
    if not (given.isdecimal() and len(given) < 9 and 1 <= int(given) <= LAST_PAGE):
        raise Refusal(HTTPStatus.NOT_FOUND)
    return int(given)


def paged(
    visit: AppVisit, entries: Iterable[Entry], shown: Callable[[Entry], Teaser | Gone]
) -> Listing:
    """Returns the requested page of a list. A refresh gets all the pages that it has loaded."""
    first = page_number(visit)
    last = (
        first + max(ceil(len(visit.refresh.shown) / PAGE_SIZE) - 1, 0) if visit.refresh else first
    )
    size = (last - first + 1) * PAGE_SIZE
    found = list(islice(entries, (first - 1) * PAGE_SIZE, last * PAGE_SIZE + 1))
    more = address(visit, page=last + 1) if len(found) > size and last < LAST_PAGE else None
    return Listing([shown(entry) for entry in found[:size]], more, is_first=first == 1)


def picked(visit: AppVisit, list_name: ListName, picks: Iterable[Pick]) -> Listing:
    """Returns the requested page of picks, and counts them as shown without an exposure."""
    if (same := kept(visit, list_name)) is not None:
        return Listing(same, None, is_kept=True)
    shown: list[int] = []

    def show(pick: Pick) -> Teaser:
        shown.append(pick.article)
        return teaser(visit, pick.article, pick.reason)

    listing = paged(visit, picks, show)
    visit.site_cache.unlogged.note(list_name, SURFACE, shown)
    return replace(listing, is_kept=True)


def kept(visit: AppVisit, list_name: ListName) -> list[Teaser] | None:
    """Returns what may still be shown of the list that a refresh has, or None if it has none."""
    if not (visit.refresh and visit.refresh.shown):
        return None
    known = numbers(number for number in visit.refresh.shown if number in visit.catalogue.articles)
    barring: list[filters.Filter] = [filters.unavailable, filters.ruled_out]
    barring += [] if list_name == "search" else [filters.turned_off]
    left = filters.keep(visit.context(list_name), known, barring)
    return [teaser(visit, number, "") for number in left.tolist()]


def own_languages_first(context: Context, articles: Numbers) -> Numbers:
    """Returns the articles in the reader's languages and then the others, each in their order."""
    if not context.eligibility.languages:
        return articles
    is_own, _ = filters.sift(context, articles, [filters.foreign])
    return np.concatenate((articles[is_own], articles[~is_own]))


def any_turned_off(context: Context, articles: Numbers) -> bool:
    """Returns whether a list of these articles lacks any only because the reader turned it off."""
    if not context.choices("off"):
        return False
    others = [each for each in filters.BARRED if each is not filters.turned_off]
    return bool(context.turned("off", filters.keep(context, articles, others)).any())


def address(visit: AppVisit, **options: str | int) -> str:
    question = {"q": visit.request.GET["q"]} if "q" in visit.request.GET else {}
    return f"{escape_uri_path(visit.request.path)}?{urlencode({**question, **options})}"


def wants_part(visit: AppVisit) -> bool:
    """Returns whether the script is asking for the articles alone, to append to its list."""
    return "part" in visit.request.GET


def render_list(
    visit: AppVisit,
    template: str,
    listing: Listing,
    own: Mapping[str, str],
    *,
    is_indexed: bool = True,
    **shared: Hashable,
) -> HttpResponse:
    """Returns a list's page, by a `Renderer`. Its `own` values must have the title."""
    section = shared.get("section")
    own = {**own, "cards": _cards(visit, listing, bool(section)), "more": listing.more or ""}
    shape = {
        "can_lead": listing.is_first and len(listing.teasers) > 2,
        "is_served": listing.is_served,
        "restarted": listing.restarted,
        "is_kept": listing.is_kept,
    }
    if wants_part(visit):
        return HttpResponse(visit.renderer.render("parts/batch.html", shape, own))
    main = visit.renderer.render(template, {"visitor": visit.visitor.kind, **shape, **shared}, own)
    head = "" if is_indexed else _NO_INDEX
    return HttpResponse(framed(visit, own["title"], main, head=head, section=section))


def _cards(visit: AppVisit, listing: Listing, in_section: bool) -> SafeString:
    cards = [
        render_to_string("newsrec/parts/gone.html", {"teaser": each}, visit.request)
        if isinstance(each, Gone)
        else each.card(visit.renderer, 2, not place, in_section)
        for place, each in enumerate(listing.teasers)
    ]
    return SafeString("".join(cards))
