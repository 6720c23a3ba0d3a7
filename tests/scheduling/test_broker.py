"""Celery's connections, with a Redis that hangs or dies."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from kombu.exceptions import OperationalError

from newsrec import celery
from newsrec.scheduling import acknowledgements
from newsrec.scheduling.queues import app
from tests.support import servers

pytestmark = pytest.mark.boots


@pytest.fixture
def server():
    with servers.Redis() as server:
        yield server.ready()


def send(connection):
    app.send_task(celery.run_job.name, ["hot"], connection=connection, retry=False)


def test_a_sender_gives_up_on_a_broker_that_hangs(server):
    with app.connection_for_write(server.url) as broker, ThreadPoolExecutor(1) as pool:
        send(broker)
        with server.hung(), pytest.raises(OperationalError):
            pool.submit(send, broker).result(30)


@pytest.mark.parametrize("answer", ["ack", "reject"])
def test_a_worker_takes_more_after_an_answer_that_the_broker_missed(server, answer):
    acknowledgements.tolerate_redis_failures()
    with app.connection_for_read(server.url) as broker:
        send(broker)
        channel = broker.default_channel
        channel.basic_qos(prefetch_count=1)
        message = channel.basic_get("batch")
        assert not channel.qos.can_consume()
        with server.stopped(), pytest.raises(broker.connection_errors):
            getattr(message, answer)()
        assert channel.qos.can_consume()


def test_a_task_that_a_full_broker_gives_out_is_not_dropped(server):
    acknowledgements.tolerate_redis_failures()
    with app.connection_for_read(server.url) as broker:
        send(broker)
        server.ask("CONFIG", "SET", "maxmemory", 1)
        assert broker.default_channel.basic_get("batch").payload[0] == ["hot"]
