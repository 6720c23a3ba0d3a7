"""The view that lists trending topics and stories."""

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter as Parameter
from rest_framework.request import Request

from newsrec import engine
from newsrec.base import clock
from newsrec.pages import readers
from newsrec.trends import current_trends
from newsrec.web.api import options
from newsrec.web.api.base import Route, json, operation, ready_site
from newsrec.web.api.social_serializers import TRENDS
from newsrec_core.query import Query
from newsrec_core.reader import Reader


class TrendsView(Route):
    @operation(
        {200: TRENDS},
        parameters=[
            options.limit_parameter(options.PAGE_LIMIT),
            *options.FILTERS,
            Parameter("region", description="By default, that of the reader's profile."),
            Parameter("reader_id", description="Leave out what they have turned off or muted."),
        ],
    )
    def get(self, request: Request) -> HttpResponse:
        """Lists topics and stories read far more than their own baseline, most unusual first."""
        site_cache, given = ready_site(request), request.query_params
        selection = options.selection(request, options.PAGE_LIMIT)
        reader_id = options.label(given, "reader_id")
        reader = readers.current([reader_id])[0] if reader_id else Reader("")
        query = Query(reader, clock.now(), region=options.label(given, "region"), **selection)
        context = engine.context_for(query, site_cache.snapshot, site_cache.policy, "hot")
        region, trends = current_trends.for_reader(context)
        cards = site_cache.cards_for(reader.id, (n for each in trends for n in each.articles))
        items = [
            {
                **trend._asdict(),
                "name": trend.name or cards[trend.articles[0]].fields()["title"],
                "expected": round(trend.expected, 2),
                "articles": [cards[number].json({}) for number in trend.articles],
            }
            for trend in trends[: query.limit]
        ]
        return json({"region": region, "items": items})
