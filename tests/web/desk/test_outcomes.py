"""The desk claims success only for what happened."""

import pytest
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from newsrec.accounts import keys
from newsrec.models import ApiKey, AuditEntry, FeedSource, StoredRule
from newsrec.scheduling.runs import lease_of
from newsrec.sources.jobs import FEEDS
from tests.web.desk.staff import fields_of, number_of, words_of


def said(answer):
    return [(each.level_tag, str(each)) for each in answer.context["messages"]]


@pytest.fixture
def schedule(site):
    minute = IntervalSchedule.objects.create(every=1, period="minutes")
    PeriodicTask.objects.create(name=FEEDS.task_name, task=FEEDS.task_name, interval=minute)


@pytest.mark.slow
def test_what_was_so_already_is_no_success(site, ada, eve, schedule):
    a, b = site.stock(2)
    keys.create("old", "server")
    feed = FeedSource.objects.create(url="https://news.example.invalid/feed")

    def on_form(path, **fields):
        return lambda: ada.post(path, **fields_of(ada.get(path)) | fields)

    def button(path, **fields):
        return lambda: ada.post(path, **fields)

    presses = {
        "pause": button("jobs/feeds/pause/"),
        "resume": button("jobs/feeds/pause/", resume=""),
        "revoke": button(f"keys/{ApiKey.objects.get(name='old').pk}/revoke/"),
        "join": button(f"articles/{number_of(a)}/regroup/", bond="story", other=b),
        "part": button(f"articles/{number_of(a)}/regroup/", bond="story"),
        "own mail": button("weekly/", own="", email="ada@example.invalid"),
        "other's mail": button("weekly/", other="", **{"other-email": "bo@example.invalid"}),
        "withdraw": lambda: ada.changes("withdraw", b),
        "restore": lambda: ada.changes("restore", b),
        "article": on_form(f"articles/{number_of(a)}/edit/", title="Another"),
        "let go": button(f"articles/{number_of(a)}/let-go/", field="title"),
        "feed": on_form(f"feeds/{feed.pk}/", category="City"),
        "person": on_form(f"people/{eve.user.pk}/", role="viewer"),
        "settings": on_form("settings/", push_budget="2"),
    }
    for name, press in presses.items():
        first = said(press())
        if name in ("join", "part"):
            site.settle()
        assert [level for level, _ in first + said(press())] == ["success", "info"], name


def test_an_article_that_does_not_come_back_is_said_not_to(site, eve):
    site.publish("over", published_at="2020-01-01T10:00:00Z", expires_at="2020-01-02T10:00:00Z")
    site.publish("untrue", retraction="It was untrue.")
    eve.changes("withdraw", "over", "untrue")
    assert said(eve.changes("keep", "over"))[1] == ("warning", "Still on no list: 1 withdrawn.")
    eve.changes("expire", "over")
    [_, (_, warning)] = said(eve.changes("restore", "over", "untrue"))
    assert warning == "Still on no list: 1 expired, 1 retracted."


def test_a_job_that_is_running_or_paused_is_not_said_to_start(site, ada, schedule):
    with lease_of("hot").taken(wait=True):
        assert "running already" in words_of(ada.post("jobs/hot/run/"))
    assert not AuditEntry.objects.filter(verb="started").exists()
    ada.post("jobs/feeds/pause/")
    form = fields_of(ada.get("feeds/new/")) | {"url": "https://news.example.invalid/feed"}
    assert "not polled while" in words_of(ada.post("feeds/new/", **form))


def test_an_ended_rule_that_an_arm_turns_on_is_said_to_act_still(site, eve):
    site.http.put("/rules/top", json={"action": "pin", "articles": ["a"]})
    arms = [{"name": "a", "share": 0.5}, {"name": "b", "share": 0.5, "with_rules": ["top"]}]
    site.http.put("/experiments/new", json={"arms": arms}).raise_for_status()
    assert "still turns it on" in words_of(eve.post(f"rules/{StoredRule.objects.get().pk}/end/"))
