"""The desk's routes. Signing in and the read-only lists come from the admin."""

from django.urls import path, register_converter
from django.urls.converters import IntConverter

from newsrec.web.desk import records  # noqa: F401 (it registers its lists with the site)
from newsrec.web.desk.site import desk
from newsrec.web.desk.views import (
    article,
    articles,
    breaking,
    experiments,
    feeds,
    headlines,
    jobs,
    keys,
    layout,
    models,
    notices,
    offline,
    overview,
    people,
    pictures,
    readers,
    reports,
    rules,
    settings,
    uploads,
    weekly,
    why,
    writing,
)


class _Serial(IntConverter):
    regex = "[0-9]{1,9}"  # which every store can look up


register_converter(_Serial, "serial")

_ROUTES = [
    path("", overview.overview, name="index"),
    path("reports/", reports.reports, name="reports"),
    path("reports/csv/", reports.reports, {"suffix": "csv"}, name="reports_csv"),
    path("reports/xlsx/", reports.reports, {"suffix": "xlsx"}, name="reports_xlsx"),
    path("lists/", overview.lists, name="lists"),
    path("articles/", articles.listing, name="articles"),
    path("articles/change/", articles.change, name="change_articles"),
    path("articles/new/", writing.write, name="new_article"),
    path("articles/<serial:number>/", article.article, name="article"),
    path("articles/<serial:number>/edit/", writing.write, name="edit_article"),
    path("articles/<serial:number>/let-go/", article.let_go, name="let_go"),
    path("articles/<serial:number>/regroup/", article.regroup, name="regroup"),
    path("articles/<serial:number>/notes/<slug:key>/", notices.amend, name="amend_notice"),
    path("articles/<serial:number>/receipt/", article.receipt, name="receipt"),
    path("articles/<serial:number>/headlines/", headlines.of_article, name="headlines"),
    path("articles/<serial:number>/headlines/new/", headlines.start, name="new_headlines"),
    path("articles/<serial:number>/headlines/end/", headlines.end, name="end_headlines"),
    path("pictures/<slug:name>/", pictures.picture, name="picture"),
    path("headlines/", headlines.listing, name="headline_tests"),
    path("upload/", uploads.upload, name="upload"),
    path("upload/<serial:number>/", uploads.plan, name="upload_plan"),
    path("feeds/", feeds.listing, name="feeds"),
    path("feeds/new/", feeds.add, name="new_feed"),
    path("feeds/<serial:number>/", feeds.source, name="feed"),
    path("feeds/<serial:number>/poll/", feeds.poll, name="poll_feed"),
    path("feeds/<serial:number>/remove/", feeds.remove, name="remove_feed"),
    path("layout/", layout.layout, name="layout"),
    path("rules/", rules.listing, name="rules"),
    path("rules/new/", rules.write, name="new_rule"),
    path("rules/<serial:number>/", rules.rule, name="rule"),
    path("rules/<serial:number>/edit/", rules.write, name="edit_rule"),
    path("rules/<serial:number>/end/", rules.end, name="end_rule"),
    path("rules/<serial:number>/delete/", rules.delete, name="delete_rule"),
    path("experiments/", experiments.listing, name="experiments"),
    path("experiments/new/", experiments.write, name="new_experiment"),
    path("experiments/<serial:number>/", experiments.experiment, name="experiment"),
    path("experiments/<serial:number>/edit/", experiments.write, name="edit_experiment"),
    path("experiments/<serial:number>/step/", experiments.step, name="step_experiment"),
    path("weekly/", weekly.weekly, name="weekly"),
    path("weekly/download/", weekly.download, name="download_weekly"),
    path("weekly/<serial:number>/", weekly.recipient, name="weekly_recipient"),
    path("weekly/holdback/", weekly.start_holdback, name="start_holdback"),
    path("why/", why.why, name="why"),
    path("breaking/", breaking.breaking, name="breaking"),
    path("offline/", offline.offline, name="offline"),
    path("readers/", readers.reader, name="reader"),
    path("settings/", settings.settings, name="settings"),
    path("jobs/", jobs.listing, name="jobs"),
    path("jobs/nightly/run/", jobs.run_night, name="run_night"),
    path("jobs/<slug:name>/run/", jobs.run, name="run_job"),
    path("jobs/<slug:name>/pause/", jobs.pause, name="pause_job"),
    path("models/", models.listing, name="models"),
    path("models/<serial:number>/roll-back/", models.roll_back, name="roll_back"),
    path("keys/", keys.listing, name="keys"),
    path("keys/<serial:number>/revoke/", keys.revoke, name="revoke_key"),
    path("people/", people.listing, name="people"),
    path("people/<serial:number>/", people.person, name="person"),
    path("people/<serial:number>/password/", people.reset_password, name="reset_password"),
]
# The admin's look-ups serve widgets that the desk doesn't use.
_UNUSED = ("index", "search", "autocomplete", "view_on_site")

app_name = "admin"
urlpatterns = [
    *_ROUTES,
    *(url for url in desk.get_urls() if getattr(url, "name", None) not in _UNUSED),
]
