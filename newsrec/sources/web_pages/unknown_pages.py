"""Queues the unknown pages that the widget meets. Anyone can name one, so all of it is bounded."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import urlsplit

import orjson

from newsrec.articles.links import canonical, site_of, without_tracking
from newsrec.base.config import config
from newsrec.fetcher.errors import FetchError
from newsrec.fetcher.fetch import checked_url
from newsrec.scheduling.queues import BATCH, app
from newsrec.sources.jobs import READ_AT_ONCE
from newsrec.sources.web_pages import url_kinds
from newsrec.storage import rate_limits, redis
from newsrec_core.time import MINUTE

MOST_WAITING = 500
# Pages a minute. The last is for one path, whose variants mustn't use up the site's share.
KEY_LIMIT, SITE_LIMIT, PATH_LIMIT = 120, 60, 20
FUTILE_VARIANTS = 3  # of one path in a minute
# For how long a URL isn't queued again.
FAILURE_MINUTES, NO_ARTICLE_MINUTES = 5, 60

_SLOT = "unknown-pages"


class Request(NamedTuple):
    url: str
    origins: Sequence[str]  # those of the key, which no redirect may leave
    editions: Sequence[str] = ()  # those of the key, which the article gets

    def allows(self, url: str) -> bool:
        """Says whether a URL is on one of the origins, and may be that of a public article."""
        try:
            parts = checked_url(url)
        except FetchError:
            return False
        origin = f"{parts.scheme}://{parts.netloc.decode()}"
        return origin in self.origins and not url_kinds.no_article(url)


def offer(
    key_number: int, origins: Sequence[str], urls: Sequence[str], editions: Sequence[str] = ()
) -> None:
    """Queues a page and wakes a worker, unless it was met lately or a limit is reached.

    The page is known by the first of its URLs that may be fetched.
    """
    try:
        bare = (without_tracking(url.partition("#")[0]) for url in urls)
        requests = (Request(url, origins, editions) for url in bare)
        request = next((each for each in requests if each.allows(each.url)), None)
        if request is None or not is_new(request.url):
            return
    except ValueError:
        return
    limits = {
        f"key:{key_number}": KEY_LIMIT,
        f"site:{site_of(request.url)}": SITE_LIMIT,
        f"path:{_digest(without_query(request.url))}": PATH_LIMIT,
    }
    if waiting() >= MOST_WAITING or rate_limits.count(_SLOT, limits, MINUTE):
        forget(request.url)
    else:
        redis.client().rpush(_queue(), orjson.dumps(tuple(request)))
        app.send_task(READ_AT_ONCE, queue=BATCH, retry=False, expires=60)


def take(most: int) -> list[Request]:
    return [Request(*orjson.loads(each)) for each in redis.client().lpop(_queue(), most) or ()]


def waiting() -> int:
    return int(redis.client().llen(_queue()))


def is_new(url: str) -> bool:
    """Says whether a URL wasn't met lately, and notes that it has been now."""
    return bool(redis.client().set(_met(url), 1, nx=True, ex=_seconds(FAILURE_MINUTES)))


def note_no_article(url: str) -> None:
    redis.client().set(_met(url), 1, ex=_seconds(NO_ARTICLE_MINUTES))


def forget(url: str) -> None:
    """Lets the next visitor to a page queue it again."""
    redis.client().delete(_met(url))


def may_try_variant(url: str) -> bool:
    """Counts a URL with a query as futile, and says whether its path had room for one more."""
    return not rate_limits.count(_SLOT, {_futile(url): FUTILE_VARIANTS}, MINUTE)


def note_variant_added(url: str) -> None:
    rate_limits.take_back(_SLOT, _futile(url))


def without_query(url: str) -> str:
    return urlsplit(url)._replace(query="", fragment="").geturl()


def _queue() -> str:
    return redis.key(_SLOT, "queue")


def _met(url: str) -> str:
    return redis.key(_SLOT, f"met:{_digest(url)}")


def _futile(url: str) -> str:
    return f"futile:{_digest(without_query(url))}"


def _digest(url: str) -> str:
    return sha256(canonical(url).encode()).hexdigest()[:24]


def _seconds(minutes: int) -> int:
    return minutes * config().minute_seconds
