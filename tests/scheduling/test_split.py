"""Jobs that are split by reader, with the test's own process in the place of each worker."""

from contextlib import suppress

import pytest
from django.utils.module_loading import import_string

from newsrec import celery
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.models import JobRun
from newsrec.offline.sql_rule.stored_lists import RuleLists
from newsrec.pages.stored_portraits import StoredPortraits
from newsrec.scheduling import backlogs, controls, registry, split, split_plan, split_tasks
from newsrec.scheduling.split_plan import Plan
from newsrec.storage import mongo, reader_lists, redis, results
from tests.support.stores import places_with

READERS = [f"reader-{number:02}" for number in range(11)]  # in six parts
JOBS = ["lists", "portraits", "sql_rule"]


class Killed(BaseException):
    pass


@pytest.fixture
def audience(site, monkeypatch):
    ids = site.stock(8, "city", category="city") + site.stock(8, "chess", category="chess")
    site.send(*((id, ids[(n * k) % 16], "read") for n, id in enumerate(READERS) for k in (1, 3)))
    now = clock.now()
    monkeypatch.setattr(clock, "now", lambda: now)
    site.settle()


@pytest.fixture
def splitting(monkeypatch):
    """Call it, and even a small site's jobs are split."""

    def begin():
        monkeypatch.setattr(split, "MOST_UNSPLIT", 0)
        monkeypatch.setattr(split, "_WAIT_FOR_WORKERS_SECONDS", 0)
        for job in registry.split_jobs():
            monkeypatch.setattr(import_string(job.work), "part_size", 2)

    return begin


@pytest.fixture
def before_part(monkeypatch):
    """`before_part(kind, 3, action)` acts as the third part starts, and lists all the starts."""

    def arrange(kind, count, action):
        starts, results = [], kind.results

        def noted(work, reader_ids):
            starts.append(READERS.index(reader_ids[0]) // 2 + 1)
            if len(starts) == count:
                action()
            return results(work, reader_ids)

        monkeypatch.setattr(kind, "results", noted)
        return starts

    return arrange


def stored(job):
    if job == "sql_rule":
        lists = zip(READERS, reader_lists.SQL_RULE.load(READERS), strict=True)
        return {id: entries.tolist() for id, entries in lists if len(entries)}
    name = results.STORED_LISTS if job == "lists" else results.READER_PORTRAITS
    return {document["_id"]: document for document in mongo.database()[name].find()}


def interrupted(site, job, monkeypatch):
    """Runs a job that is to raise `Killed`, with no more tidying than a kill -9 would allow."""
    with monkeypatch.context() as patch, suppress(Killed):
        patch.setattr(split_plan, "discard", lambda job: None)
        site.run("job", job)


def raising(error):
    def action():
        raise error

    return action


@pytest.mark.parametrize("job", JOBS)
def test_with_no_worker_a_split_run_stores_what_an_unsplit_one_does(site, audience, splitting, job):
    said = site.run("job", job).strip()
    whole = stored(job)
    assert sorted(whole) == READERS
    assert backlogs.tasks()["batch"] == 0
    splitting()
    assert site.run("job", job).strip() == f"{said}, in 6 parts"
    assert stored(job) == whole
    assert backlogs.tasks()["batch"] == 1
    assert not list(redis.client().scan_iter("*:plan:*"))


@pytest.mark.parametrize("job", JOBS)
def test_a_failed_part_fails_the_run_and_leaves_the_last_results(
    site, audience, splitting, before_part, job
):
    site.run("job", job)
    before = stored(job)
    site.send(*((id, "chess007", "like") for id in READERS))
    splitting()
    kind = import_string(registry.on_demand(job).work)
    starts = before_part(kind, 3, raising(OSError("The disk is full")))
    with pytest.raises(UserError, match="still serve"):
        site.run("job", job)
    assert JobRun.objects.get(status="failed").outcome.endswith("3 of 6: OSError: The disk is full")
    assert (starts, stored(job)) == ([1, 2, 3], before)


def test_a_run_whose_plan_is_lost_fails(site, audience, splitting, before_part):
    splitting()
    before_part(StoredPortraits, 3, redis.forget_all)
    with pytest.raises(UserError):
        site.run("job", "portraits")
    assert "Redis lost" in JobRun.objects.get(status="failed").outcome
    assert not stored("portraits")


def test_a_worker_takes_the_free_parts_with_the_rule_that_the_run_read(
    site, audience, splitting, before_part, configure, tmp_path
):
    rule = tmp_path / "rule.sql"
    rule.write_text("SELECT DISTINCT reader_id, 3 AS article, 7 AS score FROM seen")
    configure(rule_file=rule)
    splitting()
    starts = before_part(RuleLists, 1, lambda: (rule.unlink(), celery.take_parts()))
    site.run("job", "sql_rule")
    assert starts == [1, 2, 3, 4, 5, 6]
    assert [entries[0][:2] for entries in stored("sql_rule").values()] == [(3, 7)] * len(READERS)


def test_a_worker_leaves_after_its_part_when_other_work_waits(
    site, audience, splitting, before_part, monkeypatch
):
    splitting()
    StoredPortraits(0, {}).begin()
    plan = Plan.make("portraits", clock.now(), {}, READERS, 2)
    before_part(StoredPortraits, 2, lambda: controls.queue("feeds"))
    celery.take_parts()
    assert list(plan.progress().starts) == [3, 4, 5, 6]
    with celery.app.connection_for_read() as broker:
        waiting = [broker.default_channel.basic_get("batch", no_ack=True) for _ in range(2)]
    assert [each.headers["task"] for each in waiting] == [celery.run_job.name, split_tasks.TASK]


def test_a_part_that_outlives_its_run_stores_nothing(site, audience, before_part):
    StoredPortraits(0, {}).begin()
    Plan.make("portraits", clock.now(), {}, READERS, 2)
    before_part(StoredPortraits, 1, lambda: split_plan.discard("portraits"))
    celery.take_parts()
    assert mongo.database()[results.READER_PORTRAITS + mongo.NEXT].count_documents({}) == 0


def test_the_last_parts_are_smaller_and_all_have_each_reader_once(site, monkeypatch):
    monkeypatch.setattr(split_plan, "SMALLEST_PART", 2)
    reader_ids = [f"{number:02}" for number in range(40)]
    plan = Plan.make("lists", 0, {}, reader_ids, 10)
    parts = [plan.start(part)[1] for part in plan.progress().starts]
    assert list(map(len, parts)) == [10, 10, 6, 4, 3, 2, 2, 2, 1]
    assert [id for part in parts for id in part] == reader_ids


def test_a_part_may_be_stored_twice(site, audience):
    work = StoredPortraits(clock.now(), {})
    work.begin()
    work.store(work.results(READERS[:1]))
    assert work.store(work.results(READERS[:3])) == 3
    assert mongo.database()[results.READER_PORTRAITS + mongo.NEXT].count_documents({}) == 3


def test_a_part_that_keeps_killing_its_process_fails_the_run(site, audience, splitting):
    splitting()
    StoredPortraits(0, {}).begin()
    plan = Plan.make("portraits", clock.now(), {}, READERS, 2)
    for _ in range(split.MOST_STARTS):
        plan.start(2)
    with pytest.raises(UserError):
        site.run("job", "portraits")
    assert "Part 2 of 6: Its process ended" in JobRun.objects.get(status="failed").outcome


def test_a_killed_hourly_run_is_queued_again_within_the_minute(
    site, audience, splitting, before_part, monkeypatch
):
    splitting()
    starts = before_part(RuleLists, 3, raising(Killed()))
    interrupted(site, "sql_rule", monkeypatch)
    celery.catch_up()
    with celery.app.connection_for_read() as broker:
        celery.run_job(*broker.default_channel.basic_get("batch", no_ack=True).payload[0])
    assert starts == [1, 2, 3, 3, 4, 5, 6]
    assert sorted(stored("sql_rule")) == READERS


def test_a_killed_run_is_not_carried_on_under_another_rule(
    site, audience, splitting, before_part, monkeypatch, configure, tmp_path
):
    splitting()
    starts = before_part(RuleLists, 3, raising(Killed()))
    interrupted(site, "sql_rule", monkeypatch)
    (tmp_path / "rule.sql").write_text("SELECT reader_id, article, 1 AS score FROM seen")
    configure(rule_file=tmp_path / "rule.sql")
    site.run("job", "sql_rule")
    assert starts == [1, 2, 3, 1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("job", JOBS)
def test_readers_erased_during_a_run_are_left_nowhere(site, audience, splitting, monkeypatch, job):
    kind = import_string(registry.on_demand(job).work)
    done, in_hand, to_come = erased = READERS[1], READERS[3], READERS[9]
    store = kind.store

    def erase_and_store(work, result):
        if in_hand in repr(result):
            for id in erased:
                site.http.delete(f"/readers/{id}").raise_for_status()
            assert places_with(done) == places_with(to_come) == set()
        return store(work, result)

    monkeypatch.setattr(kind, "store", erase_and_store)
    splitting()
    site.run("job", job)
    assert stored(job).keys() == {*READERS} - {*erased}
