"""The views of the articles and topics that ALS and the SQL rule suggest."""

from math import isnan

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter as Parameter
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from newsrec.base import clock
from newsrec.offline import suggested
from newsrec.pages import readers
from newsrec.storage.reader_lists import PARTS
from newsrec.web.api import options
from newsrec.web.api.access import editions_of
from newsrec.web.api.base import Route, json, operation, ready_site
from newsrec.web.api.serializers import SUGGESTED, TOPICS
from newsrec_core.query import Query

_RECOMMENDERS = {"als": suggested.by_als, "rules": suggested.by_rule}
_BY = Parameter("by", enum=list(_RECOMMENDERS), default="als")
_LIMIT = options.limit_parameter(options.PAGE_LIMIT)


class SuggestedView(Route):
    @operation({200: SUGGESTED}, parameters=[_BY, _LIMIT, *options.FILTERS])
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns the reader's list by ALS or by the SQL rule. Nothing is recorded."""
        site_cache, given = ready_site(request), request.query_params
        if (recommender := _RECOMMENDERS.get(given.get("by") or "als")) is None:
            raise ValidationError({"by": [f"must be {' or '.join(_RECOMMENDERS)}"]})
        selection = options.selection(request, options.PAGE_LIMIT)
        entries = recommender(Query(readers.current([id])[0], clock.now(), **selection), site_cache)
        site_cache.unlogged.note("suggested", None, entries["article"].tolist())
        cards, shown = [], site_cache.cards_for(id, entries["article"].tolist())
        for article, *numbers in entries.tolist():
            score, *parts = (None if isnan(n) else float(f"{n:.6g}") for n in numbers)
            named = dict(zip(PARTS, parts, strict=False))
            cards.append(shown[article].json({"score": score, "parts": named}))
        return json({"items": cards})


class TopicsView(Route):
    @operation({200: TOPICS}, parameters=[_LIMIT])
    def get(self, request: Request, id: str) -> HttpResponse:
        """Returns topics that the reader might like, by ALS."""
        limit = options.limit(request.query_params, options.PAGE_LIMIT)
        names = ("kind", "value", "score")
        topics = suggested.topics(id)
        if bound := editions_of(request):
            topics = suggested.in_editions(topics, bound, ready_site(request).snapshot.catalogue)
        return json({"items": [dict(zip(names, topic, strict=True)) for topic in topics[:limit]]})
