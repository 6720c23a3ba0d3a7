"""Carries the counters from the stream process to every process that serves pages.

Redis holds a checkpoint of the counters, and the signals that have been applied since.
"""

import io
import secrets
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from newsrec.storage import redis
from newsrec_core.arrays import Numbers, Records
from newsrec_core.counters import Counters
from newsrec_core.signal import SIGNAL

# A value may have 512 MB, and pages would wait while Redis copied a large one.
PART_BYTES = 2**20
_DRAFT_SECONDS = 60
_DELTAS_AT_ONCE = 100

# The compare-and-set on the mark means that two stream processes at once still count nothing twice.
_PUBLISH = """
if (redis.call('GET', KEYS[1]) or '0-0') ~= ARGV[1] then return 0 end
if KEYS[4] and redis.call('HLEN', KEYS[4]) ~= tonumber(ARGV[3]) then return 0 end
redis.call('SET', KEYS[1], ARGV[2])
if ARGV[4] then redis.call('XADD', KEYS[2], ARGV[2], 'after', ARGV[1], 'signals', ARGV[4]) end
if KEYS[4] then
    redis.call('XTRIM', KEYS[2], 'MINID', redis.call('HGET', KEYS[3], 'mark') or '0-0')
    redis.call('HSET', KEYS[4], 'mark', ARGV[2], 'parts', ARGV[3], 'draft', KEYS[4])
    redis.call('PERSIST', KEYS[4])
    redis.call('UNLINK', KEYS[3])
    redis.call('RENAME', KEYS[4], KEYS[3])
end
return 1
"""


class LogMark(NamedTuple):
    """A position in the log: a sequence in each table. As text, it is a Redis stream entry's id."""

    events: int = 0
    exposures: int = 0

    def __str__(self) -> str:
        return f"{self.events}-{self.exposures}"

    @classmethod
    def parse(cls, text: bytes | None) -> "LogMark":
        return cls(*map(int, text.split(b"-"))) if text else cls()

    def covers(self, other: "LogMark") -> bool:
        return self.events >= other.events and self.exposures >= other.exposures


class Delta(NamedTuple):
    after: LogMark
    mark: LogMark
    signals: Records


def head() -> LogMark:
    return LogMark.parse(redis.client().get(_keys()[0]))


def head_and_recount() -> tuple[LogMark, bytes | None]:
    """Returns the head, and a token that changes whenever the counters have been made anew."""
    mark, recount = redis.client().mget(_keys()[0], redis.key("signals", "recount"))
    return LogMark.parse(mark), recount


def sponsored() -> Numbers:
    """Returns the articles that the counters take to be sponsored."""
    return np.frombuffer(redis.client().get(redis.key("signals", "sponsored")) or b"", np.int32)


def set_sponsored(articles: Numbers, *, recounted: bool) -> None:
    values = {redis.key("signals", "sponsored"): articles.tobytes()}
    if recounted:
        values[redis.key("signals", "recount")] = secrets.token_bytes(8)
    redis.client().mset(values)


def publish(delta: Delta, checkpoint: Counters | None, *, with_signals: bool) -> bool:
    """Publishes a delta, with any checkpoint. Returns False if another process was first."""
    keys, parts = _keys(), 0
    if checkpoint:
        keys.append(redis.key("signals", f"draft:{secrets.token_hex(8)}"))
        parts = _draft(keys[-1], checkpoint)
    signals = [delta.signals.tobytes()] if with_signals else []
    return bool(redis.run(_PUBLISH, keys, [str(delta.after), str(delta.mark), parts, *signals]))


def _draft(key: str, counters: Counters) -> int:
    """Writes a checkpoint under a temporary key, and returns its number of parts."""
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **counters.to_arrays())
    file.seek(0)
    count = 0
    while part := file.read(PART_BYTES):
        with redis.client().pipeline(transaction=False) as pipeline:
            pipeline.hset(key, f"counters:{count}", part).expire(key, _DRAFT_SECONDS).execute()
        count += 1
    return count


def clear() -> None:
    """Deletes the feed, so that the stream applies the log again from its start."""
    redis.client().unlink(*_keys())


def deltas_after(mark: LogMark) -> Iterator[Delta]:
    while True:
        entries = redis.client().xrange(_keys()[1], f"({mark}", count=_DELTAS_AT_ONCE)
        for id, fields in entries:
            mark, signals = LogMark.parse(id), np.frombuffer(fields[b"signals"], SIGNAL)
            yield Delta(LogMark.parse(fields[b"after"]), mark, signals)
        if len(entries) < _DELTAS_AT_ONCE:
            return


def checkpoint_bytes() -> int:
    """Returns the checkpoint's size, rounded down to whole parts."""
    return (int(redis.client().hget(_keys()[2], "parts") or 1) - 1) * PART_BYTES


def checkpoint() -> tuple[LogMark, Counters]:
    key = _keys()[2]
    while True:
        mark, draft = redis.client().hmget(key, "mark", "draft")
        if mark is None:
            return LogMark(), Counters()
        file = io.BytesIO()
        parts = (name for name in redis.client().hkeys(key) if name.startswith(b"counters"))
        for name in sorted(parts, key=lambda name: (len(name), name)):  # in numerical order
            file.write(redis.client().hget(key, name) or b"")
        if redis.client().hmget(key, "mark", "draft") == [mark, draft]:  # else it was replaced
            file.seek(0)
            with np.load(file) as arrays:
                return LogMark.parse(mark), Counters.from_arrays(arrays)


def _keys() -> list[str]:
    return [redis.key("signals", name) for name in ("mark", "deltas", "checkpoint")]
