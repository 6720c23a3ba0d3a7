"""Keeps, in Redis, when articles' pages were checked. Losing it loses no article."""

from collections.abc import Sequence
from datetime import UTC, datetime

from newsrec.fetcher.backoff import retry_time
from newsrec.storage import redis
from newsrec_core.time import DAY

LONGEST_INTERVAL = 30 * DAY


def note_checked(article: int, time: int) -> None:
    _note("checked", article, time)
    redis.client().zrem(_key("doubted"), article)


def note_doubted(article: int, time: int) -> None:
    """Notes that an article's source lists it no longer, which makes it due until it is checked."""
    _note("doubted", article, time)


def note_gone(article: int, time: int) -> None:
    _note("gone", article, time)


def note_found(article: int, time: int) -> None:
    """Notes a check that found the article's page."""
    note_checked(article, time)
    _note("found", article, time)


def was_found(article: int) -> bool:
    return redis.client().zscore(_key("found"), article) is not None


def last_checked(articles: Sequence[int]) -> list[int | None]:
    times = redis.client().zmscore(_key("checked"), articles) if articles else []
    return [None if time is None else int(time) for time in times]


def lately_gone(most: int) -> list[int]:
    return list(map(int, redis.client().zrange(_key("gone"), -most, -1)))


def doubted(most: int) -> set[int]:
    return set(map(int, redis.client().zrange(_key("doubted"), -most, -1)))


def leave_alone(site: str, retry_after: str | None) -> None:
    """Notes a Retry-After header, so that no job asks the site for a page before that time."""
    now = datetime.now(UTC)
    if (until := retry_time(retry_after, now)) and until > now:
        redis.client().set(_key(f"retry:{site}"), 1, pxat=until)


def is_left_alone(site: str) -> bool:
    return bool(redis.client().exists(_key(f"retry:{site}")))


def _note(name: str, article: int, time: int) -> None:
    redis.client().zadd(_key(name), {article: time})
    redis.client().zremrangebyscore(_key(name), 0, time - 2 * LONGEST_INTERVAL)


def _key(name: str) -> str:
    return redis.key("web-pages", name)
