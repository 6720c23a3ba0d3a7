"""The view that lists trending topics and stories."""

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter as Parameter
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from newsrec import engine
from newsrec.base import clock
from newsrec.pages import readers
from newsrec.trends import board
from newsrec.web.api import options
from newsrec.web.api.base import Route, json, ready_mirror
from newsrec.web.api.shapes import answers
from newsrec.web.api.social_shapes import TRENDS
from newsrec_core.query import Query
from newsrec_core.reader import Reader


class Trends(Route):
    @extend_schema(
        parameters=[
            options.limit_parameter(options.PAGE_LIMIT),
            *options.FILTERS,
            Parameter("region", description="By default, that of the reader's profile."),
            Parameter("reader_id", description="Leave out what they have turned off or muted."),
        ],
        responses=answers({200: TRENDS}),
        tags=["pages"],
    )
    def get(self, request: Request) -> HttpResponse:
        """Lists topics and stories read far more than their own baseline, most unusual first."""
        mirror, given = ready_mirror(), request.query_params
        selection = options.selection(given, options.PAGE_LIMIT)
        reader_id = options.label(given, "reader_id")
        reader = readers.current([reader_id])[0] if reader_id else Reader("")
        query = Query(reader, clock.now(), region=options.label(given, "region"), **selection)
        context = engine.context_for(query, mirror.snapshot, mirror.policy, "hot")
        region, trends = board.for_reader(context)
        items = [
            {
                **trend._asdict(),
                "name": trend.name or mirror.cards[trend.articles[0]].fields()["title"],
                "expected": round(trend.expected, 2),
                "articles": [mirror.cards[number].json({}) for number in trend.articles],
            }
            for trend in trends[: query.limit]
        ]
        return json({"region": region, "items": items})
