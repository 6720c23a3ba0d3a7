"""The view that explains an article's place on a reader's page."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from newsrec.base import clock
from newsrec.pages import readers
from newsrec.rules.why import explain
from newsrec.storage import articles
from newsrec.web.api import options
from newsrec.web.api.access import IsEditor
from newsrec.web.api.base import Route, json, ready_site
from newsrec.web.api.rule_serializers import WHY
from newsrec.web.api.serializers import or_problem
from newsrec_core.query import Query

_CONTEXT = ("device", "region", "surface")


class WhyView(Route):
    permission_classes = (IsEditor,)

    @extend_schema(
        parameters=[
            options.limit_parameter(options.PAGE_LIMIT),
            *options.FILTERS,
            *(each for each in options.CONTEXT if each.name in _CONTEXT),
        ],
        responses=or_problem({200: WHY}),
    )
    def get(self, request: Request, id: str, article: str) -> HttpResponse:
        """Says why an article is or isn't on the reader's next personal page, recording nothing."""
        site_cache, given = ready_site(request), request.query_params
        asked = options.selection(given, options.PAGE_LIMIT)
        asked |= {name: options.label(given, name) for name in _CONTEXT}
        if (document := articles.get(article)) is None:
            raise NotFound("There is no such article.")
        _, policy, snapshot, _ = site_cache.treatment(id)
        query = Query(readers.current([id], policy)[0], clock.now(), **asked)
        found = explain(document["number"], query, snapshot, policy)
        known, rival = snapshot.catalogue.articles, found.rival
        return json(
            {
                **{name: getattr(found, name) for name in ("shown", "position", "stage", "reason")},
                "sources": [each._asdict() for each in found.sources],
                "rules": [rule.name for rule in found.rules],
                "score": found.score,
                "last_in": rival and {"id": known[rival.article].id, "score": rival.score},
            }
        )
