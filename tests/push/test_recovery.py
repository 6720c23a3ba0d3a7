"""A fan-out that the queues lose is made again."""

from redis import Redis

from newsrec.config import config
from newsrec.runtime.addresses import redis_url
from tests.push.workers import inbox, settle, watch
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
