"""Counts attempts in Redis, such as at a password, each within a window that the first opens."""

from newsrec.storage import redis

_COUNT = """
local count = redis.call('INCR', KEYS[1])
redis.call('PEXPIRE', KEYS[1], ARGV[1], 'NX')
return {count, redis.call('PTTL', KEYS[1])}
"""
_TAKE_BACK = """
if redis.call('DECR', KEYS[1]) <= 0 then redis.call('DEL', KEYS[1]) end
"""


def count(name: str, window: int) -> tuple[int, int]:
    """Count one more. Returns how many there have been, and the milliseconds until they lapse."""
    attempts, left = redis.script(_COUNT)([_key(name)], [window])
    return attempts, left


def take_back(name: str) -> None:
    redis.script(_TAKE_BACK)([_key(name)], [])


def _key(name: str) -> str:
    return redis.key("attempts", name)
