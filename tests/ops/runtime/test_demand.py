import pytest

from newsrec.notifications.push import recovery
from newsrec.ops.runtime import demand as module
from newsrec.ops.runtime.demand import Demand
from newsrec.scheduling import split_tasks
from newsrec.scheduling.queues import BATCH, app, worker_name

QUICK = "quick.0"


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(module, "monotonic", lambda: now[0])
    return now


@pytest.fixture
def demand(db, clock):
    yield Demand([BATCH, QUICK])
    with app.connection_for_write() as connection:
        connection.default_channel.queue_purge(BATCH)


def test_a_waiting_task_needs_a_worker_and_a_long_wait_one_more_at_a_time(demand, clock):
    assert not demand.needs_a_worker(BATCH)
    app.send_task("newsrec.tasks.catch_up", queue=BATCH)
    clock[0] += 1
    assert [demand.needs_a_worker(BATCH), demand.needs_a_worker(QUICK)] == [True, False]
    assert not demand.needs_another(BATCH)
    clock[0] += module.PATIENCE_SECONDS
    assert [demand.needs_another(BATCH), demand.needs_another(BATCH)] == [True, False]


def test_a_split_run_gets_more_workers_sooner(demand, clock):
    split_tasks.ask_for_a_worker()
    assert demand.needs_a_worker(BATCH)
    clock[0] += module.PARTS_PATIENCE_SECONDS
    assert demand.needs_another(BATCH)


def test_a_push_worker_that_died_is_needed_until_one_has_stopped_in_good_order(demand, clock):
    recovery.note_worker_start(worker_name(QUICK))
    assert demand.needs_a_worker(QUICK)
    recovery.note_worker_stop(worker_name(QUICK))
    clock[0] += 1
    assert not demand.needs_a_worker(QUICK)
