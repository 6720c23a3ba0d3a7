import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from newsrec.storage import activity as module
from newsrec.storage import broker
from tests.support.processes import eventually

FOR_EVER = 60


@pytest.fixture
def idle(db, monkeypatch):
    """Another process's view of the site, once that has gone idle."""
    monkeypatch.setattr(module, "_ACTIVE_SECONDS", 0.05)
    monkeypatch.setattr(module, "_ANNOUNCE_SECONDS", 0.02)
    monkeypatch.setattr(module, "_CHANNEL", name := f"activity-{time.time_ns()}")
    (other := module._Activity()).listen()
    eventually(lambda: broker.client().pubsub_numsub(broker.key(name))[0][1])
    time.sleep(0.1)
    return other


def test_a_process_that_does_not_listen_never_waits():
    with ThreadPoolExecutor(1) as pool:
        pool.submit(module._Activity().wait, FOR_EVER).result(FOR_EVER / 2)


def test_a_loop_waits_while_the_site_is_idle_and_another_process_wakes_it(idle):
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(idle.wait, FOR_EVER)
        assert not wait([waiting], 0.1).done
        module._Activity().announce()
        waiting.result(FOR_EVER / 2)
