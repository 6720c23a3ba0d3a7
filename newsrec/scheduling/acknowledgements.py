"""Keeps a Celery worker going when Redis fails as it takes a task, or as it acknowledges one.

In the first case kombu 5.7 drops the task. In the second it counts the task as unacknowledged, and
a worker at its prefetch limit no longer reads from Redis, so it waits for ever.
"""

from typing import Any

from kombu.transport import redis, virtual
from redis import RedisError


class _Lenient(redis.QoS):
    def append(self, message: Any, delivery_tag: Any) -> None:
        """Tracks a task, and lets it run even if a full Redis refuses to record that."""
        try:
            super().append(message, delivery_tag)
        except RedisError:
            virtual.QoS.append(self, message, delivery_tag)

    def ack(self, delivery_tag: Any) -> None:
        """Acknowledges a task. If Redis fails, it recurs after the visibility time-out."""
        try:
            super().ack(delivery_tag)
        finally:
            virtual.QoS.ack(self, delivery_tag)

    def reject(self, delivery_tag: Any, requeue: bool = False) -> None:
        """Drops a task, or puts it back at the front of its queue, so that the order is kept."""
        try:
            if requeue:
                self.restore_by_tag(delivery_tag)
            else:
                super().reject(delivery_tag)
        finally:
            virtual.QoS.ack(self, delivery_tag)


def tolerate_redis_failures() -> None:
    redis.Channel.QoS = _Lenient
