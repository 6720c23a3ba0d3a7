"""Rate limits, counted in Redis within fixed windows that the first request opens.

The `limits` library makes its own cluster client, can't give an attempt back, and takes a round
trip for each limit.
"""

from collections.abc import Mapping

from newsrec.storage import redis

# A refused request isn't counted, so a visitor past their limit uses up no more of the key's.
_ADMIT = """
for place, key in ipairs(KEYS) do
    if tonumber(redis.call('GET', key) or 0) >= tonumber(ARGV[place + 2]) then
        return math.max(redis.call('PTTL', key), 1)
    end
end
for _, key in ipairs(KEYS) do
    redis.call('INCRBY', key, ARGV[2])
    redis.call('PEXPIRE', key, ARGV[1], 'NX')
end
return 0
"""
_TAKE_BACK = "if redis.call('DECR', KEYS[1]) <= 0 then redis.call('DEL', KEYS[1]) end"

ATTEMPTS = "attempts"  # the slot of the limits on passwords, accounts and mail


def count(
    slot: str, limits: Mapping[str, int], window: int, *, cost: int = 1, for_page: bool = False
) -> int:
    """Counts a request against every named limit and returns 0, unless one has been reached.

    It then counts nothing, and returns the milliseconds until that limit's window ends.
    `for_page` gives Redis only a page's short time-out. `cost` is how many requests it stands for.
    """
    keys, values = [redis.key(slot, name) for name in limits], [window, cost, *limits.values()]
    return int(redis.run(_ADMIT, keys, values, for_page=for_page))


def take_back(slot: str, name: str) -> None:
    redis.run(_TAKE_BACK, [redis.key(slot, name)], [])
