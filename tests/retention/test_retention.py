"""Retention deletes what is old, and nothing that the site still depends on."""

import os
from datetime import timedelta

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils import timezone

from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.engine import FEATURES
from newsrec.models import Unfollow, Upload
from newsrec.models.rollups import ArticleGroup, ArticleHour, SiteHour, SourceHour
from newsrec.reports.jobs import ROLLUPS
from newsrec.retention import old_models
from newsrec.retention.jobs import RETENTION
from newsrec.storage import mongo, rankers, redis
from newsrec.storage.log import events, exposures, one_reader, trimming
from newsrec_core.forest import Forest
from newsrec_core.ranker import Ranker
from newsrec_core.time import DAY, SECOND
from tests.experiments import running


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(trimming, "AT_ONCE", 3)


def trim(site):
    site.settle()
    run = RETENTION.run()
    assert run.status == "done", run.outcome


def logged(reader):
    return [(event["article_id"], event["type"]) for event in one_reader.events_of(reader)]


def event(reader, article, kind, time=None):
    time = format_time(time or clock.now())
    return {"reader_id": reader, "article_id": article, "type": kind, "time": time}


@pytest.mark.slow
def test_a_log_that_is_trimmed_each_night_stops_growing(site, configure, pass_time):
    configure(retention_days=40)
    ids, sizes = site.stock(8), []
    for id in ids:
        site.send(*((f"r{number}", id, "read") for number in range(4)))
        site.page("ann", limit=1)
        site.settle()
        ROLLUPS.run()
        trim(site)
        sizes.append((len(events.after(0, 999)), len(exposures.after(0, 999))))
        pass_time(15 * DAY)
    assert sizes == [(4, 1), (8, 2), *[(12, 3)] * 6]
    assert {
        each.objects.values("hour").distinct().count()
        for each in (SiteHour, SourceHour, ArticleHour)
    } == {3}
    assert ArticleGroup.objects.count() < len(ids)


def test_likes_collections_and_dislikes_stand_also_once_redis_is_rebuilt(site, pass_time):
    a, b, c, d = site.stock(4)
    kinds = ["read", "like", "collect", "share", "impression"]
    old = [event("ann", a, kind) for kind in kinds] + [event("ann", c, "dislike")]
    old.append(taken_back := event("ann", b, "like", clock.now() - DAY))
    site.send(*old, event("ann", b, "unlike"))
    site.send(event("cat", c, "dislike", clock.now() - DAY), event("cat", c, "undislike"))
    pass_time(401 * DAY)
    site.send(("bob", d, "read"))
    trim(site)
    assert sorted(logged("ann")) == [(a, "collect"), (a, "like"), (b, "unlike"), (c, "dislike")]
    assert logged("cat") == [(c, "undislike")]

    site.send(taken_back, *old[1:3])
    redis.client().flushall()
    site.settle()
    portraits = [site.get(f"/articles/{id}")["portrait"] for id in (a, b)]
    assert [(each["likes"], each["collections"]) for each in portraits] == [(1, 1), (0, 0)]
    assert c not in site.ids("ann")


def test_an_old_read_that_is_sent_again_counts_once(site, pass_time):
    a, b = site.stock(2)
    site.send(read := event("ann", a, "read"))
    ROLLUPS.run()
    pass_time(401 * DAY)
    site.send(("bob", b, "read"))
    trim(site)
    assert logged("ann") == []
    site.send(read)
    site.send(read)
    ROLLUPS.run()
    assert site.get(f"/articles/{a}")["portrait"]["reads"] == 1
    for sums in (SiteHour, ArticleHour, ArticleGroup):
        assert [row.reads for row in sums.objects.all()] == [1, 1]


def test_the_end_of_the_log_stays_where_its_tails_know_it(site, pass_time):
    ids = site.stock(5)
    for id in ids:
        site.page("ann", limit=1)
        site.send(("ann", id, "read"))
        site.http.put(f"/readers/ann/follows/{id}").raise_for_status()
        site.http.delete(f"/readers/ann/follows/{id}").raise_for_status()
    site.settle()
    ends = events.last_sequence(), exposures.last_sequence(), Unfollow.objects.latest("pk")
    pass_time(401 * DAY)
    trim(site)
    assert (events.last_sequence(), exposures.last_sequence(), Unfollow.objects.get()) == ends
    assert logged("ann") == [(ids[-1], "read")]


def test_a_history_is_kept_from_when_it_was_imported(site):
    ids = site.stock(5)
    site.send(*(event("ann", id, "read", clock.now() - 3000 * DAY) for id in ids))
    ROLLUPS.run()
    trim(site)
    assert len(logged("ann")) == ArticleHour.objects.count() == 5


@pytest.mark.parametrize(("days", "passed"), [(1, 29), (400, 399), (0, 9000)])
def test_nothing_goes_before_its_time_or_the_promises(site, configure, pass_time, days, passed):
    configure(retention_days=days, related_days=1)
    ids = site.stock(5)
    for id in ids:
        site.page("bob", limit=1)
        site.send(("ann", id, "read"))
    pass_time(passed * DAY)
    trim(site)
    assert len(logged("ann")) == len(exposures.after(0, 99)) == 5


def test_an_experiment_keeps_what_it_measures_until_its_count_is_final(site, pass_time):
    *_, other = site.stock(30)
    running.start(site)
    pages = {f"r{number}": site.page(f"r{number}", limit=2) for number in range(8)}
    site.send(*(running.event(reader, page) for reader, page in pages.items()))
    pass_time(401 * DAY)
    trim(site)
    site.send(*((reader, other, "like") for reader in pages))  # so all are measured again
    arms = running.report(site)["arms"]
    assert sum(arm["readers"] for arm in arms) == 8
    assert {arm["click_rate"]["value"] for arm in arms if arm["readers"]} == {0.5}

    running.step(site, "stop").raise_for_status()
    pass_time(DAY)
    final = running.report(site)["arms"]
    trim(site)
    assert (logged("r0"), running.report(site)["arms"]) == ([(other, "like")], final)


def test_old_models_go_but_for_those_that_may_serve(site, monkeypatch, pass_time):
    monkeypatch.setattr(old_models, "LATEST_KEPT", 1)
    monkeypatch.setattr(old_models, "LIVE_KEPT", 2)
    model = Ranker(Forest.blank(1))
    for status in [rankers.LIVE] * 4 + [rankers.REJECTED] * 2:
        rankers.save(model, FEATURES, {"status": status})
    running.start(site, arms=running.arms(new={"model": 1}))
    pass_time(2 * DAY)
    assert RETENTION.run().status == "done"
    assert [record["_id"] for record in rankers.records()] == [6, 4, 3, 1]
    assert all(rankers.load(version, FEATURES) for version in (6, 4, 3, 1))
    assert mongo.database()["ranker_files.chunks"].count_documents({}) == 4


def test_sessions_uploads_and_mail_files_go(site, pass_time):
    for key, days in (("over", 1), ("open", 3)):
        Session.objects.create(session_key=key, expire_date=timezone.now() + timedelta(days))
    Upload.objects.create(user=User.objects.create(username="eve"), content=b"id,title")
    settings.EMAIL_FILE_PATH.mkdir(exist_ok=True)
    files = [settings.EMAIL_FILE_PATH / name for name in ("old.log", "new.log")]
    for file, days in zip(files, (400, 1), strict=True):
        file.touch()
        os.utime(file, ((clock.now() - days * DAY) / SECOND,) * 2)
    pass_time(2 * DAY)
    trim(site)
    assert (Session.objects.get().pk, Upload.objects.count()) == ("open", 0)
    assert [file.exists() for file in files] == [False, True]
    files[1].unlink()
