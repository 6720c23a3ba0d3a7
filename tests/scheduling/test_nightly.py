"""The night's jobs: what they store, and how they run."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from newsrec import celery
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.base.time import as_datetime
from newsrec.models import JobRun
from newsrec.pages import stored_lists
from newsrec.scheduling import runs
from newsrec.scheduling.job import Job
from newsrec.scheduling.overdue import run_overdue
from newsrec.scheduling.registry import nightly_jobs
from newsrec.storage import mongo, results
from newsrec_core.time import HOUR


def stored(name):
    return {document["_id"]: document for document in mongo.database()[name].find()}


def recorded():
    return list(JobRun.objects.order_by("id").values_list("job", "status"))


def open_since_yesterday():
    JobRun.objects.create(job="first", status="done")
    JobRun.objects.update(started_at=as_datetime(clock.now() - 25 * HOUR))


def test_the_night_runs_in_order_on_a_site_with_no_data(site):
    open_since_yesterday()
    celery.nightly()
    names = [job.name for job in nightly_jobs()]
    assert [job for job, _ in recorded() if job in names] == names
    assert {status for _, status in recorded()} == {"done"}
    assert sorted(first := ["portraits", "hot", "groups", "lists"], key=names.index) == first


def test_portraits_hold_an_articles_facts_and_counts_and_a_readers_profile_and_interests(site):
    [id] = site.stock(1, hours_old=100, category="city", publisher="Echo", keywords=["tram"])
    site.profile("ann", age=30, email="ann@news.example")
    site.send(("ann", id, "read"), ("bob", id, "read"), ("ann", id, "like"))
    site.run("job", "portraits")
    article, reader = stored(results.ARTICLE_PORTRAITS)[id], stored(results.READER_PORTRAITS)["ann"]
    facts = ("category", "publisher", "keywords", "reads", "likes", "collections", "hot_value")
    assert [article[name] for name in facts] == ["city", "Echo", ["tram"], 2, 1, 0, 0]
    assert (reader["profile"]["age"], reader["profile"].get("email")) == (30, None)
    assert reader["recent"]["keywords"] == [{"value": "tram", "share": 1}]
    assert reader["long_term"]["categories"] == [{"value": "city", "share": 1}]


def test_a_list_is_stored_for_each_reader_of_the_last_day_and_uses_up_nothing(site):
    read, *others = site.stock(15, hours_old=30)
    for reader, hours in {"ann": 23, "away": 25}.items():
        time = clock.now() - hours * HOUR
        site.send({"reader_id": reader, "article_id": read, "type": "read", "time": time})
    site.page("browser", limit=1)
    site.run("job", "nightly")
    assert stored(results.STORED_LISTS).keys() == {"ann", "browser"}
    articles = site.state.site_cache.snapshot.catalogue.articles
    assert sorted(articles[number].id for number in results.stored_list("ann")) == others
    assert not site.page("ann")["restarted"]


def test_a_stored_list_is_the_page_that_the_reader_would_get(site, configure, monkeypatch):
    configure(fresh_share=0)
    ids = site.stock(20, "city", category="city") + site.stock(20, "chess", category="chess")
    site.send(*((f"r{n % 7}", id, "read") for n, id in enumerate(ids[::3] + ids[::2])))
    now = clock.now()
    monkeypatch.setattr(clock, "now", lambda: now)
    site.settle()
    site.run("job", "lists")
    number_of = site.state.site_cache.snapshot.catalogue.number_of
    online = site.ids("r1", limit=stored_lists.LENGTH, peek=True)
    assert [number_of[id] for id in online] == results.stored_list("r1")


@pytest.mark.slow
def test_running_the_night_twice_gives_the_same_results(site, monkeypatch):
    ids = site.stock(12, category="city")
    for reader in ("ann", "bea"):
        site.profile(reader, age=20, gender="female")
        site.send(*((reader, id, "like") for id in ids[:3]))
    now = clock.now()
    monkeypatch.setattr(clock, "now", lambda: now)
    names = (results.ARTICLE_PORTRAITS, results.GROUPS, *results.ABOUT_READERS)
    nights = []
    for _ in range(2):
        site.run("job", "nightly")
        nights.append([stored(name) for name in names])
    assert nights[0] == nights[1]
    assert all(nights[0])


@pytest.mark.slow
def test_a_job_that_fails_half_way_leaves_its_last_result(site, monkeypatch):
    first, *_ = site.stock(5)
    site.send(("ann", first, "read"))
    site.run("job", "nightly")
    before = stored(results.STORED_LISTS)

    def half(*_):
        documents = ({"_id": str(number), "articles": []} for number in range(3000))
        mongo.add_to_next(results.STORED_LISTS, documents)
        raise OSError("The disk is full")

    monkeypatch.setattr(stored_lists.StoredLists, "results", half)
    with pytest.raises(UserError, match="still serve: lists"):
        site.run("job", "nightly")
    assert stored(results.STORED_LISTS) == before
    assert JobRun.objects.get(status="failed").outcome == "OSError: The disk is full"


def test_a_job_that_fails_stops_no_other(site):
    open_since_yesterday()
    run_overdue([Job("broken", lambda time: 1 / 0), Job("sound", str)])
    assert recorded()[1:] == [("broken", "failed"), ("sound", "done")]


def test_a_job_runs_once_at_a_time(site):
    started, finish = threading.Event(), threading.Event()

    def work(time):
        started.set()
        return str(finish.wait(30))

    job = Job("slow", work)
    with ThreadPoolExecutor(2) as pool:
        pool.submit(job.run)
        started.wait()
        waiting = pool.submit(job.run)
        assert job.run_unless_running() is None
        assert recorded() == [("slow", "running")]
        finish.set()
    assert waiting.result().started_at >= JobRun.objects.earliest("id").finished_at
    assert recorded() == [("slow", "done")] * 2


def test_a_run_whose_process_died_is_marked_as_failed_by_the_next(site):
    JobRun.objects.create(job="quick")
    Job("quick", str).run()
    assert recorded() == [("quick", "failed"), ("quick", "done")]


def test_only_each_jobs_latest_runs_are_kept(site, monkeypatch):
    monkeypatch.setattr(runs, "RUNS_KEPT", 2)
    for name in ("rare", "often", "often", "often"):
        Job(name, str).run()
    assert [job for job, _ in recorded()] == ["rare", "often", "often"]


def test_an_unknown_job_is_told_the_known_ones(site):
    with pytest.raises(UserError, match="portraits, hot"):
        site.run("job", "weekly")
