"""The view that explains an article's place on a reader's page."""

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from exposure.record import LAYOUT
from newsrec.base import clock
from newsrec.engine import Module
from newsrec.pages import readers
from newsrec.rules.visits import RecentVisit
from newsrec.rules.why_by_surface import explain_surfaces
from newsrec.web.api import options
from newsrec.web.api.articles import document_or_404
from newsrec.web.api.base import EditorRoute, json, operation, ready_site
from newsrec.web.api.rule_serializers import WHY
from newsrec_core.query import Query

_CONTEXT = ("device", "region", "surface")


class WhyView(EditorRoute):
    @operation(
        {200: WHY},
        parameters=[
            options.limit_parameter(options.PAGE_LIMIT),
            *options.FILTERS,
            *(each for each in options.CONTEXT if each.name in _CONTEXT),
            OpenApiParameter("module", description="Explain a layout's module of this name."),
        ],
    )
    def get(self, request: Request, id: str, article: str) -> HttpResponse:
        """Says why an article is or isn't on the reader's next personal page, recording nothing."""
        site_cache, given = ready_site(request), request.query_params
        asked = options.selection(request, options.PAGE_LIMIT)
        asked |= {name: options.label(given, name) for name in (*_CONTEXT, "module")}
        document = document_or_404(article, request)
        _, policy, snapshot, _ = site_cache.treatment(id)
        query = Query(readers.current([id], policy)[0], clock.now(), **asked)
        visit = RecentVisit(query, "recommended")
        if query.module:
            visit = RecentVisit(query, LAYOUT, (Module(query.module),))
        surfaces = explain_surfaces(document["number"], visit, snapshot, policy)
        found = surfaces[0].found
        known, rival = snapshot.catalogue.articles, found.rival
        return json(
            {
                **{name: getattr(found, name) for name in ("shown", "position", "stage", "reason")},
                "sources": [each._asdict() for each in found.sources],
                "rules": [rule.name for rule in found.rules],
                "score": found.score,
                "last_in": rival and {"id": known[rival.article].id, "score": rival.score},
                "surfaces": [
                    {"surface": surface, "shown": there.shown, "reason": there.reason}
                    for surface, there in surfaces
                ],
            }
        )
