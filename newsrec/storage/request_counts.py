"""Counts a key's requests in each minute: in all, and by bucket of visitors."""

from newsrec.storage import redis

# A refused request isn't counted, so a visitor past their limit uses up no more of the key's.
_ADMIT = """
local all, bucket = unpack(redis.call('HMGET', KEYS[1], 'all', ARGV[1]))
if tonumber(all or 0) >= tonumber(ARGV[2]) or tonumber(bucket or 0) >= tonumber(ARGV[3]) then
    return 0
end
redis.call('HINCRBY', KEYS[1], 'all', 1)
redis.call('HINCRBY', KEYS[1], ARGV[1], 1)
redis.call('EXPIRE', KEYS[1], 60, 'NX')
return 1
"""


def admit(key_number: int, minute: int, bucket: str, *, in_all: int, in_bucket: int) -> bool:
    """Count one more request, unless that would pass a limit."""
    counts = redis.key(f"key-{key_number}", f"requests:{minute}")
    return bool(redis.run(_ADMIT, [counts], [bucket, in_all, in_bucket]))
