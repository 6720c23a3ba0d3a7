"""A fan-out that the queues lose is made again."""

import pytest
from celery.exceptions import Reject
from celery.signals import worker_ready, worker_shutdown
from redis import Redis

from newsrec.base.addresses import redis_url
from newsrec.base.config import config
from newsrec.notifications.push import tasks
from newsrec.scheduling.queues import app, push_queue
from tests.notifications.push.workers import inbox, settle, watch
from tests.social.people import follow

HEARD = [("tram", ["b1", "b2"])]


def queue_a_notification(site):
    follow(site, "a>b1", "a>b2")
    site.publish("tram")
    settle()
    site.send(("b1", "tram", "like"), ("b2", "tram", "like"))
    watch()


def empty_the_queues():
    with Redis.from_url(config().broker_url or redis_url(config())) as broker:
        broker.delete(*broker.keys(f"{config().redis_prefix}:celery:*"))


def test_a_reader_hears_once_however_often_the_queues_are_emptied(site):
    queue_a_notification(site)
    for _ in range(2):
        empty_the_queues()
        assert inbox(site) == HEARD
    assert settle() == []


def test_a_partition_that_is_taken_away_leaves_no_reader_out(site, configure):
    configure(push_partitions=64)
    queue_a_notification(site)
    configure(push_partitions=1)
    assert inbox(site) == HEARD


@pytest.mark.parametrize("was_killed", [True, False])
def test_a_task_that_a_killed_worker_had_just_taken_is_made_again(site, was_killed):
    class Worker:
        hostname = f"{push_queue(0, False)}@host"

    worker = Worker()
    worker_ready.send(worker)
    queue_a_notification(site)
    with app.pool.acquire(block=True) as broker:
        assert broker.default_channel.basic_get(push_queue(0, False), no_ack=True)
    if not was_killed:
        worker_shutdown.send(worker)
    worker_ready.send(worker)
    assert inbox(site) == (HEARD if was_killed else [])


def test_a_task_whose_retry_the_broker_refuses_goes_back_to_its_queue(site):
    with Redis.from_url(config().broker_url or redis_url(config())) as broker:
        broker.config_set("maxmemory", 1)
        tasks.release.push_request(id="1", args=(0, 1), kwargs={}, called_directly=False)
        try:
            with pytest.raises(Reject) as refusal:
                tasks.release.retry(retry=False)
        finally:
            tasks.release.pop_request()
            broker.config_set("maxmemory", 0)
    assert refusal.value.requeue
