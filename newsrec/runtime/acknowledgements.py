"""Keeps a Celery worker going when Redis fails as it takes a task, or as it acknowledges one.

In the first case kombu 5.7 drops the task. In the second it counts the task as still in hand, and a
worker whose hands are full no longer reads from Redis, so it never notices, and waits for ever.
"""

from typing import Any

from kombu.transport import redis, virtual
from redis import RedisError


class _Lenient(redis.QoS):
    def append(self, message: Any, delivery_tag: Any) -> None:
        """A full Redis gives a task out, but refuses to note that. It runs all the same."""
        try:
            super().append(message, delivery_tag)
        except RedisError:
            virtual.QoS.append(self, message, delivery_tag)

    def ack(self, delivery_tag: Any) -> None:
        """If this fails, the task comes again after the visibility time-out, which does no harm."""
        try:
            super().ack(delivery_tag)
        finally:
            virtual.QoS.ack(self, delivery_tag)

    def reject(self, delivery_tag: Any, requeue: bool = False) -> None:
        try:
            super().reject(delivery_tag, requeue)
        finally:
            virtual.QoS.ack(self, delivery_tag)


def outlast_failures() -> None:
    redis.Channel.QoS = _Lenient
