"""A split run's plan in Redis: each part's readers, and which parts are still to do."""

import secrets
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import NamedTuple

import orjson

from newsrec.storage import redis
from newsrec.storage.lease import Lease

# A plan lasts so long after its last progress. Until then, the next run carries on a killed one.
KEPT_SECONDS = 3 * 3600
SMALLEST_PART = 2000  # readers

_PROGRESS = """
return {redis.call('HMGET', KEYS[1], 'id', 'stored', 'failure'), redis.call('HGETALL', KEYS[2])}
"""
# Each of these scripts does nothing once the plan has failed, ended or been replaced.
_IF_CURRENT = f"""
local head, to_do, readers = unpack(KEYS)
local id, part = ARGV[1], ARGV[2]
if redis.call('HGET', head, 'id') ~= id or redis.call('HEXISTS', head, 'failure') == 1 then
  return false
end
for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, {KEPT_SECONDS}) end
"""
_START = f"""{_IF_CURRENT}
if redis.call('HEXISTS', to_do, part) == 0 then return false end
return {{redis.call('HINCRBY', to_do, part, 1), redis.call('ZRANGEBYSCORE', readers, part, part)}}
"""
_FINISH = f"""{_IF_CURRENT}
if redis.call('HDEL', to_do, part) == 1 then redis.call('HINCRBY', head, 'stored', ARGV[3]) end
redis.call('ZREMRANGEBYSCORE', readers, part, part)
"""
_FAIL = f"{_IF_CURRENT} redis.call('HSET', head, 'failure', ARGV[3])"


class Progress(NamedTuple):
    starts: dict[int, int]  # by part that is still to do: how often it has been started
    stored: int
    failure: str


@dataclass(frozen=True)
class Plan:
    job: str
    id: str
    time: int
    files: dict[str, str]
    readers: int
    parts: int  # which are numbered from 1

    @classmethod
    def make(
        cls, job: str, time: int, files: dict[str, str], reader_ids: list[str], part_size: int
    ) -> "Plan":
        """Stores a new plan for a job that has none."""
        (head, to_do, readers), parts = _keys(job), list(_tapered(reader_ids, part_size))
        plan = cls(job, secrets.token_hex(8), time, files, len(reader_ids), len(parts))
        with redis.client().pipeline(transaction=True) as pipeline:
            for number, part in enumerate(parts, 1):
                pipeline.zadd(readers, dict.fromkeys(part, number))
                pipeline.hset(to_do, number, 0)
                if number == len(parts):  # so that nobody finds a plan before it is whole
                    pipeline.hset(head, mapping={"id": plan.id, "plan": orjson.dumps(asdict(plan))})
                for key in (head, to_do, readers):
                    pipeline.expire(key, KEPT_SECONDS)
                pipeline.execute()
        return plan

    @classmethod
    def find(cls, job: str) -> "Plan | None":
        """Returns the job's plan, if it has one that hasn't failed."""
        stored, failure = redis.client().hmget(_keys(job).head, "plan", "failure")
        return cls(**orjson.loads(stored)) if stored and not failure else None

    def progress(self) -> Progress:
        (id, stored, failure), to_do = redis.run(_PROGRESS, _keys(self.job), [])
        if id != self.id.encode():
            return Progress({}, 0, "Redis lost the record of which parts were done.")
        starts = dict(sorted(zip(map(int, to_do[::2]), map(int, to_do[1::2]), strict=True)))
        return Progress(starts, int(stored or 0), (failure or b"").decode())

    def lease(self, part: int) -> Lease:
        """Returns the lease that a process holds while it works on this part."""
        return Lease(f"part:{self.id}:{part}")

    def start(self, part: int) -> tuple[int, list[str]] | None:
        """Returns which start of the part this is, and its readers, or None if it isn't to do."""
        found = redis.run(_START, _keys(self.job), [self.id, part])
        return (found[0], [each.decode() for each in found[1]]) if found else None

    def finish(self, part: int, stored: int) -> None:
        redis.run(_FINISH, _keys(self.job), [self.id, part, stored])

    def fail(self, part: int, why: str) -> None:
        failure = f"Part {part} of {self.parts}: {why}"
        redis.run(_FAIL, _keys(self.job), [self.id, part, failure])


def discard(job: str) -> None:
    redis.client().unlink(*_keys(job))


def forget_reader(job: str, reader_id: str) -> None:
    redis.client().zrem(_keys(job).readers, reader_id)


def _tapered(reader_ids: list[str], part_size: int) -> Iterator[list[str]]:
    """Yields parts that get smaller toward the end, so that the workers finish together."""
    start = 0
    while left := len(reader_ids) - start:
        size = min(max(left // 3, SMALLEST_PART), part_size, left)
        yield reader_ids[start : start + size]
        start += size


class _Keys(NamedTuple):
    head: str
    to_do: str
    readers: str  # a sorted set, whose scores are the parts' numbers


def _keys(job: str) -> _Keys:
    """Returns a plan's keys. They share a slot, so a cluster loses all of them or none."""
    return _Keys(*(redis.key(f"split:{job}", f"plan:{name}") for name in _Keys._fields))
