"""Stores related lists in Redis, with the progress of the job that writes them."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from newsrec.storage import redis
from newsrec_core.arrays import Numbers, numbers


class Progress(NamedTuple):
    """The last run that left nothing to do."""

    began_at: int = 0
    sequence: int = 0  # of the last event that it had seen


def load(number: int) -> Numbers:
    """Returns an article's stored list, which is empty if it has none."""
    return np.frombuffer(redis.call("HGET", _key("lists"), int(number)) or b"", np.int32)


def save(lists: Mapping[int, Sequence[int]]) -> None:
    if packed := {number: numbers(others).tobytes() for number, others in lists.items()}:
        redis.client().hset(_key("lists"), mapping=packed)


def delete(articles: Collection[int]) -> None:
    if articles:
        redis.client().hdel(_key("lists"), *articles)


def listed() -> set[int]:
    return set(map(int, redis.client().hkeys(_key("lists"))))


def generation() -> bytes:
    """Returns a token that changes when Redis has been emptied."""
    token = secrets.token_hex(8).encode()
    return redis.client().set(_key("era"), token, nx=True, get=True) or token


def sign(writer: str) -> bool:
    """Records who writes the lists now, and returns whether the last writer was the same."""
    return bool(redis.client().set(_key("writer"), writer, get=True) == writer.encode())


def progress() -> Progress:
    return Progress(*map(int, redis.client().lrange(_key("progress"), 0, -1)))


def record(reached: Progress) -> None:
    with redis.client().pipeline(transaction=True) as pipeline:
        pipeline.delete(_key("progress"))  # on a cluster, this one can't be chained
        pipeline.rpush(_key("progress"), *reached)
        pipeline.execute()


def _key(name: str) -> str:
    return redis.key("related", name)
