"""The API's routes. Their paths are still percent-encoded, so an id holds no bare slash."""

from django.http import HttpRequest, HttpResponse
from django.urls import path, re_path

from newsrec.experiments.lifecycle import STEPS
from newsrec.social import lists
from newsrec.social.changes import RELATIONS
from newsrec.web.api import (
    articles,
    consents,
    description,
    events,
    experiments,
    pages,
    push,
    readers,
    related,
    rules,
    social,
    suggested,
    trends,
    why,
)
from newsrec.web.api.problems import problem


def unknown(request: HttpRequest) -> HttpResponse:
    return problem(404, "There is no such route. Paths end without a slash; encode one in an id.")


urlpatterns = [
    path("readers/<str:id>/recommended", pages.Recommended.as_view()),
    path("readers/<str:id>/hot", pages.Hot.as_view()),
    path("events", events.Events.as_view()),
    path("hot", pages.PublicHot.as_view()),
    path("articles/<str:id>/related", related.Related.as_view()),
    path("articles/<str:id>", articles.Article.as_view()),
    path("readers/<str:id>", readers.Reader.as_view()),
    path("readers/<str:id>/merge", readers.Merge.as_view()),
    path("readers/<str:id>/suggested", suggested.Suggested.as_view()),
    path("readers/<str:id>/topics", suggested.Topics.as_view()),
    path("readers/<str:id>/highlights", consents.Highlights.as_view()),
    path("readers/<str:id>/opt-out", consents.OptOut.as_view()),
    path("readers/<str:id>/why/<str:article>", why.Why.as_view()),
    *(
        path(f"readers/<str:id>/{name}s/<str:other>", social.Relation.as_view(relation=name))
        for name in RELATIONS
    ),
    *(
        path(f"readers/<str:id>/{name}", social.Related.as_view(list_name=name))
        for name in lists.NAMES
    ),
    path("readers/<str:id>/social", social.Settings.as_view()),
    path("readers/<str:id>/who-to-follow", social.WhoToFollow.as_view()),
    path("readers/<str:id>/who-to-follow/<str:other>", social.Dismissal.as_view()),
    path("readers/<str:id>/social-context", social.SocialContext.as_view()),
    path("readers/<str:id>/notifications", push.Notifications.as_view()),
    path("readers/<str:id>/push-subscriptions", push.Subscriptions.as_view()),
    path("readers/<str:id>/live", push.Live.as_view()),
    path("readers/<str:id>/stories/<str:article>", push.Story.as_view()),
    path("push-key", push.PushKey.as_view()),
    path("breaking", push.Breaking.as_view()),
    path("webhooks", push.Webhooks.as_view()),
    path("webhooks/<str:name>", push.OneWebhook.as_view()),
    path("trends", trends.Trends.as_view()),
    path("rules", rules.Rules.as_view()),
    path("rules/<str:name>", rules.Rule.as_view()),
    path("experiments", experiments.Experiments.as_view()),
    path("experiments/<str:name>", experiments.Experiment.as_view()),
    *(
        path(f"experiments/<str:name>/{step}", experiments.Step.as_view(step=step))
        for step in STEPS
    ),
    path("experiments/<str:name>/ship", experiments.Ship.as_view()),
    path("experiments/<str:name>/report", experiments.Report.as_view()),
    path("experiments/<str:name>/report.csv", experiments.ReportAsCsv.as_view()),
    path("schema", description.Schema.as_view(), name="schema"),
    path("docs", description.Docs.as_view(), name="docs"),
    re_path("", unknown),
]
