"""Keeps a Celery worker taking tasks after Redis has failed while it acknowledged one.

kombu 5.7 then counts the task as still in hand. A worker whose hands are full no longer reads from
Redis, so it never notices that the connection is lost, and waits for ever.
"""

from typing import Any

from kombu.transport import redis, virtual


class _Forgetful(redis.QoS):
    """Redis gives such a task out again after the visibility time-out, which does no harm."""

    def ack(self, delivery_tag: Any) -> None:
        try:
            super().ack(delivery_tag)
        finally:
            virtual.QoS.ack(self, delivery_tag)

    def reject(self, delivery_tag: Any, requeue: bool = False) -> None:
        try:
            super().reject(delivery_tag, requeue)
        finally:
            virtual.QoS.ack(self, delivery_tag)


def forget_those_that_fail() -> None:
    redis.Channel.QoS = _Forgetful
