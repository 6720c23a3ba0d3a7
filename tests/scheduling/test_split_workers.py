"""A split run on two real Celery workers, one of which is killed."""

import json
import os
import signal
from collections import Counter

import psutil
import pytest
from django.db import connection

from newsrec.base import clock
from newsrec.models import JobRun
from newsrec.scheduling import controls
from newsrec.scheduling.split_plan import Plan
from newsrec.storage import mongo, redis, results
from newsrec_core.time import HOUR
from tests.scheduling import split_worker
from tests.support import forks
from tests.support.processes import eventually

pytestmark = pytest.mark.boots
READERS = [f"reader-{number:02}" for number in range(12)]  # in six parts


@pytest.fixture
def workers(site):
    given = dict(os.environ), connection.settings_dict["NAME"]
    both = [forks.CONTEXT.Process(target=split_worker.main, args=given) for _ in range(2)]
    for worker in both:
        worker.start()
    yield
    for worker in both:
        worker.kill()
        worker.join()


@pytest.fixture
def unsplit(site):
    """The portraits that an unsplit run stores, which are then deleted."""
    ids = [id for name in "abc" for id in site.stock(2, name, hours_old=2, category=name)]
    time = clock.now() - HOUR
    site.send(
        *(
            {"reader_id": id, "article_id": ids[n * k % 6], "type": "read", "time": time}
            for n, id in enumerate(READERS)
            for k in (1, 2)
        )
    )
    site.run("job", "portraits")
    whole = portraits()
    assert sorted(whole) == READERS
    mongo.database().drop_collection(results.READER_PORTRAITS)
    JobRun.objects.all().delete()
    return whole


def portraits():
    return {each["_id"]: each for each in mongo.database()[results.READER_PORTRAITS].find()}


def starts():
    return [json.loads(each) for each in redis.client().lrange("starts", 0, -1)]


def kill_in_second_part(*, runner):
    """Kills the process that runs the job, or the other. Returns its part's first reader."""
    client = redis.client()
    client.set("held", 1)
    controls.queue("portraits")
    eventually(lambda: len(starts()) == 4, 90)
    [(pid, first)] = [
        each for each in dict(starts()).items() if (each[0] == int(client.get("runner"))) == runner
    ]
    part = f"part:{Plan.find('portraits').id}:{READERS.index(first) // 2 + 1}"
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: not psutil.pid_exists(pid))
    for lease in (part, "job:portraits") if runner else (part,):
        assert client.pexpire(redis.key("leases", lease), 1)  # rather than in six seconds
    client.delete("held")
    return first


def outcomes():
    eventually(lambda: JobRun.objects.filter(status="done").exists(), 60)
    return list(JobRun.objects.order_by("id").values_list("status", "outcome"))


def test_a_killed_part_is_done_again_alone(workers, unsplit):
    killed = kill_in_second_part(runner=False)
    assert outcomes() == [("done", "6 articles and 12 readers, in 6 parts")]
    assert Counter(first for _, first in starts()) == Counter([*READERS[::2], killed])
    assert portraits() == unsplit
    assert redis.client().smembers("threads") == {b"1"}


def test_the_next_run_keeps_the_parts_of_one_that_was_killed(workers, unsplit):
    killed = kill_in_second_part(runner=True)
    eventually(lambda: len(starts()) >= 6)
    assert not portraits()
    controls.queue("portraits")
    (status, _), (_, outcome) = outcomes()
    assert status == "failed"
    assert "in 6 parts, of which an interrupted run had done" in outcome
    assert Counter(first for _, first in starts()) == Counter([*READERS[::2], killed])
    assert portraits() == unsplit
