"""The Explore page, which shows anyone what is trending."""

from dataclasses import replace

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from newsrec import engine
from newsrec.trends import current_trends
from newsrec.trends.current_trends import Trend
from newsrec.web.app.decorators import page
from newsrec.web.app.layout import render_page
from newsrec.web.app.teasers import teaser
from newsrec.web.app.views.people import suggestions
from newsrec.web.app.visit import AppVisit, skip_on_outage

TOPICS = 6
STORIES = 6
A_TOPIC = 3  # articles
PEOPLE = 3
REGIONS = 30


@page("GET", public=True)
def explore(visit: AppVisit) -> HttpResponse:
    context, asked = visit.context("hot"), visit.request.GET.get("region")
    own_query = context.query
    trends: list[Trend] = []
    region, regions, people = None, [], []
    with skip_on_outage():
        if asked is not None:  # empty for the whole site
            reader = context.query.reader
            reader = replace(reader, profile=replace(reader.profile, region=None))
            context = context._replace(query=replace(context.query, reader=reader, region=asked))
        region, trends = current_trends.for_reader(context)
        regions = current_trends.regions()[:REGIONS]
        people = suggestions(visit, PEOPLE) if visit.has_sql else []
    stories = [
        teaser(visit, trend.articles[0], _how_unusual(trend))
        for trend in [each for each in trends if each.kind == "story"][:STORIES]
    ]
    topics = [
        (trend.name, _how_unusual(trend), [teaser(visit, n, "") for n in trend.articles[:A_TOPIC]])
        for trend in [each for each in trends if each.kind == "topic"][:TOPICS]
    ]
    query = replace(own_query, limit=STORIES)
    hot = () if stories else engine.hot_page(query, context.snapshot, context.policy).picks
    return render_page(
        visit,
        "explore.html",
        {
            "title": _("Explore"),
            "region": region,
            "regions": regions,
            "stories": stories,
            "topics": topics,
            "hot": [teaser(visit, pick.article, pick.reason) for pick in hot],
            "people": people,
        },
    )


def _how_unusual(trend: Trend) -> str:
    if trend.expected < 1:
        words = ngettext(
            "%(count)d reader, up from hardly any",
            "%(count)d readers, up from hardly any",
            trend.readers,
        )
        return words % {"count": trend.readers}
    facts = {"readers": trend.readers, "times": trend.readers / trend.expected}
    return _("%(readers)d readers, %(times)d times the usual") % facts
