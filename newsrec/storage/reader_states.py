"""Stores each reader's state in Redis: one value with their profile, acts and servings.

Every write changes the value's stamp, and one that replaces the value is a compare-and-set on it.
Whoever loses reads again and retries, so overlapping pages behave exactly as if they had come one
after another. Adding acts changes only the stamp's second half, so that a slow rebuild can tell
that it need not start over.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from itertools import chain
from random import randbytes
from typing import NamedTuple

import numpy as np
import orjson
from redis import RedisError

from exposure.record import Exposure
from newsrec.base.config import policy
from newsrec.storage import exposure_queue, redis
from newsrec.storage.redis import Command
from newsrec_core.arrays import Records
from newsrec_core.event import ACT
from newsrec_core.reader import SERVING, Choice, Profile, Reader
from newsrec_core.time import DAY, HOUR

REPEATABLE_FOR = HOUR  # how long an Idempotency-Key gets the same page
_HEADER = struct.Struct("<8s?II")  # stamp, whole, then the bytes of profile and of acts
_HALF = 4  # of a stamp
_STARTED, _REPLACED = b"\0", b"\1"  # a stamp's first byte: how its first half came about
_AT_ONCE = 500  # pages wait while Redis works through them

_SAVE = """
local lost = {}
for index, key in ipairs(KEYS) do
    if redis.call('GETRANGE', key, 0, 7) == ARGV[2 * index] then
        redis.call('SET', key, ARGV[2 * index + 1], 'PX', ARGV[1])
    else
        lost[#lost + 1] = index
    end
end
return lost
"""
# Acts stay in the order of `Histories`, and one that is there already isn't added again.
_ADD = f"""
local HEADER, ACT, long = {_HEADER.size}, {ACT.itemsize}, {{}}
local EMPTY = ARGV[2] .. string.rep('\\0', HEADER - #ARGV[2])
for index, key in ipairs(KEYS) do
    local value, new = redis.call('GET', key) or EMPTY, ARGV[3 + index]
    local whole, profile, size = struct.unpack('<BI4I4', value, 9)
    local start = HEADER + profile
    local pieces, copied, added = {{}}, HEADER, 0
    for at = 1, #new, ACT do
        local sequence, time = struct.unpack('<i8i8', new, at)
        local low, high, known = 0, size / ACT, false
        while low < high do
            local middle = math.floor((low + high) / 2)
            local its_sequence, its_time = struct.unpack('<i8i8', value, start + middle * ACT + 1)
            known = known or its_sequence == sequence
            if its_time < time or (its_time == time and its_sequence < sequence) then
                low = middle + 1
            else
                high = middle
            end
        end
        if not known then
            local cut = start + low * ACT
            pieces[#pieces + 1] = value:sub(copied + 1, cut) .. new:sub(at, at + ACT - 1)
            copied, added = cut, added + ACT
        end
    end
    if added > 0 then
        local stamp = value:sub(1, {_HALF}) .. ARGV[2]:sub({_HALF} + 1)
        local header = stamp .. struct.pack('<BI4I4', whole, profile, size + added)
        local rest = table.concat(pieces) .. value:sub(copied + 1)
        redis.call('SET', key, header .. rest, 'PX', ARGV[1])
    end
    if size > tonumber(ARGV[3]) then long[#long + 1] = index end
end
return long
"""
_CLAIM = f"""
local stamp = redis.call('GETRANGE', KEYS[1], 0, 7)
-- It is sent again if the reply was lost, and then finds its own stamp, or what posts left of it.
if stamp ~= ARGV[2] then return stamp:sub(1, {_HALF}) == ARGV[3]:sub(1, {_HALF}) and 1 or 0 end
redis.call('XADD', KEYS[2], 'MAXLEN', '~', {exposure_queue.CAP}, '*', 'page', ARGV[4])
redis.call('SET', KEYS[1], ARGV[3], 'PX', ARGV[1])
if KEYS[3] then redis.call('SET', KEYS[3], ARGV[5], 'PX', {REPEATABLE_FOR}) end
return 1
"""


class State(NamedTuple):
    reader: Reader
    stamp: bytes = b""  # of the value that this was read from; empty if there was none
    whole: bool = False  # whether it holds all that the log and the profile have to say

    def only_gained_acts_since(self, earlier: "State") -> bool:
        """Returns whether only `add_acts` has written. From no value, a delete is missed."""
        return self.stamp != earlier.stamp and self.stamp.startswith(
            earlier.stamp[:_HALF] or _STARTED
        )


def load(reader_ids: Sequence[str]) -> list[State]:
    values: list[bytes | None] = [None] * len(reader_ids)
    for groups in _by_shard(reader_ids):
        commands = [("MGET", *(_key(reader_ids[place]) for place in places)) for places in groups]
        for place, value in zip(chain(*groups), chain(*redis.call_all(commands)), strict=True):
            values[place] = value
    return [_decode(*pair) for pair in zip(reader_ids, values, strict=True)]


def load_for_page(reader_id: str, request_key: str | None) -> tuple[State, bytes | None]:
    """Returns a reader's state, and the page that this request got before, if it is a repeat."""
    if request_key is None:
        return _decode(reader_id, redis.call("GET", _key(reader_id))), None
    value, page = redis.call("MGET", _key(reader_id), _page_key(reader_id, request_key))
    return _decode(reader_id, value), page if value else None  # an erased reader has no pages


def save(states: Sequence[State]) -> list[str]:
    """Saves states, and returns the readers whose state had changed meanwhile and wasn't saved."""
    lost = []
    for groups in _by_shard([state.reader.id for state in states]):
        commands = [_saving([states[place] for place in places]) for places in groups]
        for places, beaten in zip(groups, redis.call_all(commands), strict=True):
            lost += [states[places[n - 1]].reader.id for n in beaten]
    return lost


def forget_acts(reader_ids: Sequence[str]) -> None:
    """Has these readers' acts read from the log anew, when their states are next needed."""
    while reader_ids:
        known = (each for each in load(reader_ids) if each.stamp)
        reader_ids = save([State(Reader(r.id, served=r.served), stamp) for r, stamp, _ in known])


def _saving(states: Sequence[State]) -> Command:
    keys = [_key(state.reader.id) for state in states]
    values = [value for state in states for value in (state.stamp, _encode(state))]
    return "EVAL", _SAVE, len(keys), *keys, _lifetime(), *values


def add_acts(reader_ids: Sequence[str], acts: Sequence[Records], most: int) -> list[str]:
    """Merges each reader's acts, which must be in order, into their state without loading it.

    A state that this starts isn't whole. Returns the readers who had more than `most` already.
    One server of a cluster may be down, so a failure leaves out only its own readers.
    """
    long, shared = [], (_lifetime(), _STARTED + randbytes(7), most * ACT.itemsize)
    for groups in _by_shard(reader_ids):
        commands: list[Command] = []
        for places in groups:
            keys = [_key(reader_ids[place]) for place in places]
            values = [acts[place].tobytes() for place in places]
            commands.append(("EVAL", _ADD, len(keys), *keys, *shared, *values))
        with suppress(RedisError):
            for places, found in zip(groups, redis.call_all(commands), strict=True):
                long += [reader_ids[places[n - 1]] for n in found]
    return long


def claim(state: State, exposure: Exposure, request_key: str | None, page: bytes) -> bool:
    """Saves the state and queues the exposure, or returns False if the state changed meanwhile."""
    reader_id = state.reader.id
    keys = [_key(reader_id), exposure_queue.key(redis.shard_of(reader_id))]
    values = [state.stamp, _encode(state), exposure_queue.encode(exposure)]
    if request_key is not None:
        keys.append(_page_key(reader_id, request_key))
        values.append(page)
    return bool(redis.run(_CLAIM, keys, [_lifetime(), *values], for_page=True))


def delete(reader_id: str) -> None:
    redis.client().delete(_key(reader_id))


def reader_ids() -> Iterator[str]:
    """Yields every reader who has a state."""
    for key in redis.client().scan_iter(redis.key("*", "reader:*"), count=5000):
        yield key.decode().partition("}:reader:")[2]


def _key(reader_id: str) -> str:
    return redis.key(redis.shard_of(reader_id), f"reader:{reader_id}")


def _page_key(reader_id: str, request_key: str) -> str:
    digest = blake2b(orjson.dumps([reader_id, request_key]), digest_size=16).hexdigest()
    return redis.key(redis.shard_of(reader_id), f"page:{digest}")


def _lifetime() -> int:
    return policy().remembered_days * DAY


def _by_shard(reader_ids: Sequence[str]) -> Iterator[list[list[int]]]:
    """Yields indexes into the list, one round trip's at a time, grouped by shard."""
    for start in range(0, len(reader_ids), _AT_ONCE):
        shards = defaultdict(list)
        for place, reader_id in enumerate(reader_ids[start : start + _AT_ONCE], start):
            shards[redis.shard_of(reader_id)].append(place)
        yield list(shards.values())


def _encode(state: State) -> bytes:
    reader = state.reader
    profile = (
        b""
        if reader.profile is _NO_PROFILE or reader.profile == _NO_PROFILE
        else orjson.dumps(reader.profile, list)
    )
    stamp = _REPLACED + randbytes(7)
    header = _HEADER.pack(stamp, state.whole, len(profile), reader.acts.nbytes)
    return b"".join((header, profile, reader.acts.tobytes(), reader.served.tobytes()))


def _decode(reader_id: str, value: bytes | None) -> State:
    if value is None:
        return State(Reader(reader_id))
    stamp, whole, profile_size, acts_size = _HEADER.unpack_from(value)
    acts_at = _HEADER.size + profile_size
    profile = _profile(value[_HEADER.size : acts_at]) if profile_size else _NO_PROFILE
    acts = np.frombuffer(value, ACT, acts_size // ACT.itemsize, acts_at)
    served = np.frombuffer(value, SERVING, offset=acts_at + acts_size)
    return State(Reader(reader_id, profile, acts, served), stamp, whole)


def _profile(encoded: bytes) -> Profile:
    fields = orjson.loads(encoded)
    choices = tuple(Choice(*choice) for choice in fields.pop("choices", ()))
    languages = tuple(fields.pop("languages", ()))
    return Profile(**fields, choices=choices, languages=languages)


_NO_PROFILE = Profile()
