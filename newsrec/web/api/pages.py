"""The views that serve a reader's personal and hot pages, and the public hot list."""

from functools import partial
from typing import Literal

from django.http import HttpResponse
from rest_framework.request import Request

from newsrec import engine
from newsrec.base import clock
from newsrec.base.translations import language_for
from newsrec.pages.serving import PageRequest, next_page
from newsrec.web.accept_language import asked_in
from newsrec.web.api import options
from newsrec.web.api.base import Route, json, operation, ready_site
from newsrec.web.api.languages import worded_in
from newsrec.web.api.picks import items_of
from newsrec.web.api.reader_route import ReaderRoute, circle_shown
from newsrec.web.api.reader_tokens import token_of
from newsrec.web.api.serializers import HOT_LIST, PAGE
from newsrec_core.query import Query
from newsrec_core.reader import Reader

_described_as_a_page = operation(
    {200: PAGE},
    parameters=[options.limit_parameter(options.PAGE_LIMIT), *options.FILTERS, *options.CONTEXT],
)


class RecommendedView(ReaderRoute):
    @_described_as_a_page
    def get(self, request: Request, id: str) -> HttpResponse:
        """Serves the reader's next personal page."""
        return _next_page(request, id, "recommended")


class HotView(ReaderRoute):
    @_described_as_a_page
    def get(self, request: Request, id: str) -> HttpResponse:
        """Serves the reader's next page of the hot list."""
        return _next_page(request, id, "hot")


class PublicHotView(Route):
    @operation(
        {200: HOT_LIST},
        parameters=[options.limit_parameter(options.HOT_LIMIT), *options.FILTERS, options.PEEK],
    )
    def get(self, request: Request) -> HttpResponse:
        """Returns the hot list, which is the same for everyone."""
        site_cache = ready_site(request)
        selection = options.selection(request, options.HOT_LIMIT)
        slate = engine.hot_list(
            Query(Reader(""), clock.now(), **selection), site_cache.snapshot, site_cache.policy
        )
        if not options.flag(request.query_params, "peek"):
            site_cache.unlogged.note("hot", None, slate.articles)
        shown = site_cache.cards_for("", slate.articles)
        cards = [
            shown[pick.article].json({"hot_value": pick.score, "source": pick.reason.source})
            for pick in slate.picks
        ]
        return json({"items": cards})


def _next_page(
    request: Request, reader_id: str, name: Literal["recommended", "hot"]
) -> HttpResponse:
    site_cache, given = ready_site(request), request.query_params
    languages = asked_in(request)
    query = partial(
        Query,
        asked_in=languages,
        device=options.label(given, "device"),
        region=options.label(given, "region"),
        **options.selection(request, options.PAGE_LIMIT),
    )
    asked = PageRequest(
        reader_id,
        name,
        query,
        surface=options.label(given, "surface"),
        peek=options.flag(given, "peek"),
        idempotency_key=request.META.get("HTTP_IDEMPOTENCY_KEY"),
        has_own_list=True,
        by_token=token_of(request) is not None,
    )
    page = next_page(asked, site_cache)
    language = language_for(languages + page.languages)
    circle = circle_shown(request, page.circle)
    response = json(
        {
            "request_id": page.request_id,
            "restarted": page.slate.restarted,
            "degraded": page.degraded,
            "experiments": page.arms,
            "external": page.external,
            "items": items_of(page.slate, page.cards, circle, language, site_cache),
        }
    )
    return worded_in(language, response)
