"""The API's routes. Their paths are still percent-encoded, so an id holds no bare slash."""

from django.http import HttpRequest, HttpResponse
from django.urls import include, path, re_path

from newsrec.experiments.lifecycle import STEPS
from newsrec.social import lists
from newsrec.social.changes import RELATIONS
from newsrec.web.api import (
    articles,
    consents,
    events,
    experiments,
    headlines,
    layouts,
    notices,
    openapi,
    pages,
    push,
    reader_feeds,
    readers,
    related,
    reports,
    rules,
    social,
    suggested,
    tokens,
    trends,
    why,
)
from newsrec.web.api.problems import problem


def unknown(request: HttpRequest) -> HttpResponse:
    return problem(404, "There is no such route. Paths end without a slash; encode one in an id.")


urlpatterns = [
    path("readers/<str:id>/recommended", pages.RecommendedView.as_view()),
    path("readers/<str:id>/hot", pages.HotView.as_view()),
    path("readers/<str:id>/layout", layouts.LayoutView.as_view()),
    path("events", events.EventsView.as_view()),
    path("hot", pages.PublicHotView.as_view()),
    path("articles/<str:id>/related", related.RelatedArticlesView.as_view()),
    path("articles/<str:id>/headlines", headlines.HeadlinesView.as_view()),
    path("articles/<str:id>/headlines/winner", headlines.WinnerView.as_view()),
    path("articles/<str:id>/notices", notices.NoticesView.as_view()),
    path("articles/<str:id>/notices/amend", notices.AmendmentView.as_view()),
    path("articles/<str:id>", articles.ArticleView.as_view()),
    path("readers/<str:id>", readers.ReaderView.as_view()),
    path("readers/<str:id>/merge", readers.MergeView.as_view()),
    path("readers/<str:id>/token", tokens.TokenView.as_view()),
    path("readers/<str:id>/suggested", suggested.SuggestedView.as_view()),
    path("readers/<str:id>/topics", suggested.TopicsView.as_view()),
    path("readers/<str:id>/highlights", consents.HighlightsView.as_view()),
    path("readers/<str:id>/feeds", reader_feeds.FeedAddressesView.as_view()),
    path("reader-feeds", reader_feeds.AllFeedAddressesView.as_view()),
    path("reader-feeds/<str:token>/rss", reader_feeds.RssFeedView.as_view(), name="reader-rss"),
    path("reader-feeds/<str:token>/json", reader_feeds.JsonFeedView.as_view(), name="reader-json"),
    path("readers/<str:id>/opt-out", consents.OptOutView.as_view()),
    path("readers/<str:id>/why/<str:article>", why.WhyView.as_view()),
    *(
        path(f"readers/<str:id>/{name}s/<str:other>", social.RelationView.as_view(relation=name))
        for name in RELATIONS
    ),
    *(
        path(f"readers/<str:id>/{name}", social.RelationListView.as_view(list_name=name))
        for name in lists.NAMES
    ),
    path("readers/<str:id>/social", social.SocialSettingsView.as_view()),
    path("readers/<str:id>/who-to-follow", social.WhoToFollowView.as_view()),
    path("readers/<str:id>/who-to-follow/<str:other>", social.DismissalView.as_view()),
    path("readers/<str:id>/social-context", social.SocialContextView.as_view()),
    path("readers/<str:id>/notifications", push.NotificationsView.as_view()),
    path("readers/<str:id>/push-subscriptions", push.SubscriptionsView.as_view()),
    path("readers/<str:id>/live", push.LiveView.as_view()),
    path("readers/<str:id>/stories/<str:article>", push.StoryFollowView.as_view()),
    path("push-key", push.PushKeyView.as_view()),
    path("breaking", push.BreakingView.as_view()),
    path("webhooks", push.WebhooksView.as_view()),
    path("webhooks/<str:name>", push.WebhookView.as_view()),
    path("trends", trends.TrendsView.as_view()),
    path("reports", reports.ReportsView.as_view()),
    path("reports.csv", reports.ReportsAsCsvView.as_view()),
    path("reports.xlsx", reports.ReportsAsXlsxView.as_view()),
    path("rules", rules.RulesView.as_view()),
    path("rules/<str:name>", rules.RuleView.as_view()),
    path("experiments", experiments.ExperimentsView.as_view()),
    path("experiments/<str:name>", experiments.ExperimentView.as_view()),
    *(
        path(f"experiments/<str:name>/{step}", experiments.StepView.as_view(step=step))
        for step in STEPS
    ),
    path("experiments/<str:name>/ship", experiments.ShipView.as_view()),
    path("experiments/<str:name>/report", experiments.ReportView.as_view()),
    path("experiments/<str:name>/report.csv", experiments.ReportAsCsvView.as_view()),
    path("hooks/", include("newsrec.web.hooks.urls")),
    path("schema", openapi.SchemaView.as_view(), name="schema"),
    path("docs", openapi.DocsView.as_view(), name="docs"),
    re_path("", unknown),
]
