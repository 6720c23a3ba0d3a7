"""Carries the counters from the process that folds the log to every process that serves pages.

Redis holds a checkpoint of the counters, and the signals that have been folded since.
"""

import io
from typing import NamedTuple

import numpy as np

from newsrec.storage import redis
from newsrec_core.arrays import Records
from newsrec_core.counters import Counters
from newsrec_core.signal import SIGNAL

# The compare-and-set on the mark means that two folds at once still count nothing twice.
_PUBLISH = """
if (redis.call('GET', KEYS[1]) or '0-0') ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[2])
if ARGV[4] then redis.call('XADD', KEYS[2], ARGV[2], 'after', ARGV[1], 'signals', ARGV[4]) end
if ARGV[3] ~= '' then
    redis.call('XTRIM', KEYS[2], 'MINID', redis.call('HGET', KEYS[3], 'mark') or '0-0')
    redis.call('HSET', KEYS[3], 'mark', ARGV[2], 'counters', ARGV[3])
end
return 1
"""


class Mark(NamedTuple):
    """How far the log has been folded. Spelled out, it is also the id of a stream's entry."""

    events: int = 0
    exposures: int = 0

    def __str__(self) -> str:
        return f"{self.events}-{self.exposures}"

    @classmethod
    def parse(cls, text: bytes | None) -> "Mark":
        return cls(*map(int, text.split(b"-"))) if text else cls()

    def covers(self, other: "Mark") -> bool:
        return self.events >= other.events and self.exposures >= other.exposures


class Delta(NamedTuple):
    after: Mark
    mark: Mark
    signals: Records


def head() -> Mark:
    return Mark.parse(redis.client().get(_keys()[0]))


def publish(delta: Delta, checkpoint: Counters | None, *, with_signals: bool) -> bool:
    """False if another process has folded this part of the log already."""
    counters = io.BytesIO()
    if checkpoint:
        np.savez(counters, allow_pickle=False, **checkpoint.to_arrays())
    signals = [delta.signals.tobytes()] if with_signals else []
    values: list[str | bytes | memoryview] = [str(delta.after), str(delta.mark)]
    values += [counters.getbuffer(), *signals]
    return bool(redis.script(_PUBLISH)(_keys(), values))


def deltas_after(mark: Mark) -> list[Delta]:
    return [
        Delta(
            Mark.parse(fields[b"after"]), Mark.parse(id), np.frombuffer(fields[b"signals"], SIGNAL)
        )
        for id, fields in redis.client().xrange(_keys()[1], f"({mark}")
    ]


def checkpoint() -> tuple[Mark, Counters]:
    mark, counters = redis.client().hmget(_keys()[2], "mark", "counters")
    if mark is None:
        return Mark(), Counters()
    with np.load(io.BytesIO(counters)) as arrays:
        return Mark.parse(mark), Counters.from_arrays(arrays)


def _keys() -> list[str]:
    return [redis.key("signals", name) for name in ("mark", "deltas", "checkpoint")]
