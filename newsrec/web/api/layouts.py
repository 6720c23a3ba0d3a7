"""The view that fills all of a page's modules at once."""

from functools import partial
from itertools import accumulate

from django.http import HttpResponse
from rest_framework.exceptions import NotFound, ParseError, ValidationError
from rest_framework.request import Request

from newsrec.base.errors import StoreDown
from newsrec.base.translations import language_for
from newsrec.pages.layouts import LayoutRequest, serve
from newsrec.web.accept_language import asked_in
from newsrec.web.api import options
from newsrec.web.api.base import body_of, json, operation, ready_site
from newsrec.web.api.bodies import refuse_unknown
from newsrec.web.api.languages import worded_in
from newsrec.web.api.modules import MODULES, modules_in
from newsrec.web.api.picks import items_of
from newsrec.web.api.reader_route import ReaderRoute, circle_shown
from newsrec.web.api.related import standing_article
from newsrec.web.api.serializers import LAYOUT
from newsrec_core.article import Article
from newsrec_core.query import Query

_PLACE = ("device", "region", "surface")


class LayoutView(ReaderRoute):
    body_bytes = 2**20

    @operation(
        {200: LAYOUT},
        parameters=[
            *options.FILTERS,
            *(each for each in options.CONTEXT if each.name in (*_PLACE, "peek")),
        ],
        request=MODULES,
    )
    def post(self, request: Request, id: str) -> HttpResponse:
        """Fills a page's modules, with no article twice. The query's filters are for all of them.

        Nothing is used up by being served. Report impressions, and what was passed over sinks.
        """
        site_cache, given, body = ready_site(request), request.query_params, body_of(request)
        if not isinstance(body, dict):
            raise ParseError("The body must be an object with `modules`.")
        refuse_unknown(["modules"], body)
        modules = modules_in(body.get("modules"), request, partial(_article, request))
        shared = options.selection(request, options.PAGE_LIMIT)
        shared |= {name: options.label(given, name) for name in _PLACE}
        languages = asked_in(request)
        query = partial(Query, asked_in=languages, **shared)
        page = serve(LayoutRequest(id, modules, query, options.flag(given, "peek")), site_cache)
        language = language_for(languages + page.languages)
        circle = circle_shown(request, page.circle)
        firsts = accumulate((len(slate.picks) for slate in page.slates), initial=1)
        filled = [
            {
                "name": module.name,
                "items": items_of(slate, page.cards, circle, language, site_cache, at),
            }
            for module, slate, at in zip(modules, page.slates, firsts, strict=False)
        ]
        response = json(
            {
                "request_id": page.request_id,
                "degraded": page.degraded,
                "experiments": page.arms,
                "modules": filled,
            }
        )
        return worded_in(language, response)


def _article(request: Request, article_id: str | None) -> Article | None:
    """Returns a related module's article. One that has gone empties its module, not the page."""
    if not article_id:
        raise ValidationError({"article_id": ["is needed for the list `related`"]})
    try:
        return standing_article(article_id, request)
    except (NotFound, StoreDown):
        return None
