"""A list of articles that goes on over several pages."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from http import HTTPStatus
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.encoding import escape_uri_path
from django.utils.http import urlencode

from newsrec.web.app.layout import render_page
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.teasers import Teaser, teaser
from newsrec.web.app.visit import PAGE_SIZE, SURFACE, AppVisit
from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.rule import ListName
from newsrec_core.slate import Pick
from ranking import filters

LAST_PAGE = 500

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Listing:
    teasers: list[Teaser]
    more: str | None  # the address of the next page
    is_first: bool = True
    is_served: bool = False  # by the engine, so that asking again gives other articles
    restarted: bool = False


def page_number(visit: AppVisit) -> int:
    given = visit.request.GET.get("page", "1")
    if not (given.isdecimal() and len(given) < 9 and 1 <= int(given) <= LAST_PAGE):
        raise Refusal(HTTPStatus.NOT_FOUND)
    return int(given)


def paged(visit: AppVisit, entries: Iterable[Entry], shown: Callable[[Entry], Teaser]) -> Listing:
    """Returns the requested page of a list whose order doesn't change."""
    page = page_number(visit)
    found = list(islice(entries, (page - 1) * PAGE_SIZE, page * PAGE_SIZE + 1))
    more = address(visit, page=page + 1) if len(found) > PAGE_SIZE and page < LAST_PAGE else None
    return Listing([shown(entry) for entry in found[:PAGE_SIZE]], more, is_first=page == 1)


def picked(visit: AppVisit, list_name: ListName, picks: Iterable[Pick]) -> Listing:
    """Returns the requested page of picks, and counts them as shown without an exposure."""
    listing = paged(visit, picks, lambda pick: teaser(visit, pick.article, pick.reason))
    shown = (each.article.number for each in listing.teasers)
    visit.site_cache.unlogged.note(list_name, SURFACE, shown)
    return listing


def own_languages_first(context: Context, articles: Numbers) -> Numbers:
    """Returns the articles in the reader's languages and then the others, each in their order."""
    if not context.eligibility.languages:
        return articles
    is_own, _ = filters.sift(context, articles, [filters.foreign])
    return np.concatenate((articles[is_own], articles[~is_own]))


def address(visit: AppVisit, **options: str | int) -> str:
    question = {"q": visit.request.GET["q"]} if "q" in visit.request.GET else {}
    return f"{escape_uri_path(visit.request.path)}?{urlencode({**question, **options})}"


def wants_part(visit: AppVisit) -> bool:
    """Returns whether the script is asking for the articles alone, to append to its list."""
    return "part" in visit.request.GET


def render_list(visit: AppVisit, template: str, listing: Listing, **context: Any) -> HttpResponse:
    if wants_part(visit):
        return render(visit.request, "newsrec/parts/batch.html", {"listing": listing})
    return render_page(visit, template, {"listing": listing, **context})
