"""The view that lists an article's related articles."""

from functools import partial

from django.http import HttpResponse, QueryDict
from drf_spectacular.utils import OpenApiParameter as Parameter
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request

from newsrec.base.errors import StoreDown
from newsrec.files.columns import READERS
from newsrec.files.values import clean
from newsrec.related import related_pages
from newsrec.storage import articles, deadlines
from newsrec.web.accept_language import asked_in
from newsrec.web.api import options
from newsrec.web.api.access import may_show
from newsrec.web.api.base import json, operation, ready_site
from newsrec.web.api.reader_route import ReaderRoute
from newsrec.web.api.reader_tokens import ReaderToken
from newsrec.web.api.serializers import RELATED
from newsrec_core.article import Article
from newsrec_core.query import Query

_PLACE = ("region", "surface")  # which rules may depend on
_READER = [
    Parameter("reader_id", description="Leaves out what this reader has read or disliked."),
    Parameter("reader", description="Another name for `reader_id`."),
]


class RelatedArticlesView(ReaderRoute):
    def check_reader(self, request: Request, token: ReaderToken) -> None:
        token.require_own(_reader_id(request.query_params))

    @operation(
        {200: RELATED},
        parameters=[
            options.limit_parameter(options.PAGE_LIMIT),
            *_READER,
            *options.FILTERS,
            *(each for each in options.CONTEXT if each.name in _PLACE),
        ],
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns articles on the same subject, or with the same readers. Nothing is recorded."""
        site_cache, given = ready_site(request), request.query_params
        selection, reader_id = options.selection(request, options.PAGE_LIMIT), _reader_id(given)
        selection |= {name: options.label(given, name) for name in _PLACE}
        selection["asked_in"] = asked_in(request)
        article = standing_article(id, request)
        page = related_pages.look(article, reader_id, partial(Query, **selection), site_cache)
        site_cache.unlogged.note("related", page.query.surface, page.slate.articles)
        cards = [page.cards[p.article].json({"source": p.reason.source}) for p in page.slate.picks]
        return json({"degraded": page.degraded, "items": cards})


def _reader_id(given: QueryDict) -> str | None:
    text = given.get("reader_id") or given.get("reader")
    if given.get("reader") not in (None, "", text):
        raise ValidationError({"reader": ["is another name for reader_id; give only one"]})
    try:
        return str(clean(READERS["id"], text)) if text else None
    except ValueError as error:
        raise ValidationError({"reader_id": [str(error)]}) from None


def standing_article(article_id: str, request: Request) -> Article:
    """Returns an article that the request's key may see, or raises NotFound."""
    catalogue = ready_site(request).snapshot.catalogue
    article = catalogue.articles.get(catalogue.number_of.get(article_id, 0))
    # It may have been published a moment ago, and not have reached this process.
    if article is None or article.withdrawn:
        try:
            if document := deadlines.mongodb(articles.get, article_id):
                article = articles.facts(document)
        except StoreDown:
            if article is None:
                raise
    if article is None or not may_show(request, article):
        raise NotFound("There is no such article.")
    if article.withdrawn:
        raise NotFound("This article has been withdrawn.")
    return article
