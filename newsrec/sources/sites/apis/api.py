"""What every CMS's API is asked for, and the requests that they have in common."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from typing import Any, ClassVar

import httpx

from newsrec.fetcher.errors import FeedError
from newsrec.fetcher.fetch import FetchResponse, Request
from newsrec.models import SiteArchive
from newsrec.sources.cms.posts import Post
from newsrec.sources.feeds.crawler import Crawler
from newsrec.sources.feeds.identity import digest
from newsrec.sources.feeds.rows import time_of
from newsrec.storage.mongo import Document

_JSON_START = re.compile(r'\[\s*(?:\{\s*"|\])|\{\s*"')
_ID = re.compile(r"[0-9a-z]{1,24}")
_KEY_LENGTH = 24


class Order(Enum):
    ID = auto()  # ascending
    PUBLISHED = auto()  # the latest first
    MODIFIED = auto()  # likewise
    ANY = auto()  # the API's own, and with whole posts: the least that can be asked of it


@dataclass(frozen=True)
class Stub:
    """What a list says of a post, which is enough to tell whether it has changed."""

    key: str
    published_at: int
    modified: str
    version: str


@dataclass(frozen=True)
class Listing:
    """One page of posts, with their stubs. `total` and `pages` count those of the whole list."""

    posts: list[Post]
    stubs: list[Stub]
    total: int
    pages: int


@dataclass(frozen=True)
class Api(ABC):
    """The public posts at `url`. Each post is known by a key, which sorts as its id does."""

    url: str
    crawler: Crawler

    kind: ClassVar[SiteArchive.Kind]
    # The fields of a stub: the id, the times of publication and of change, and any others.
    stub_fields: ClassVar[tuple[str, ...]]

    @classmethod
    @abstractmethod
    def at(cls, url: str) -> str | None:
        """Returns the URL of the posts, if this URL has the form of one of the API's."""

    @abstractmethod
    async def listing(self, order: Order, page: int, size: int) -> Listing:
        """Returns a page of the list, counted from 1. One past the end is empty."""

    @abstractmethod
    async def title(self) -> str:
        """Returns the site's name."""

    @abstractmethod
    def row_of(self, post: Post) -> Document:
        """Returns a post as a row to publish, or raises BadPost."""

    @abstractmethod
    async def _with_keys(self, keys: Sequence[str], is_whole: bool) -> list[Post]:
        """Returns the posts with these keys, whole or as stubs."""

    @abstractmethod
    def _url_of(self, key: str) -> str:
        """Returns the URL of one post."""

    @abstractmethod
    def _is_public_in(self, answer: object, key: str) -> bool:
        """Says whether the JSON at a post's URL gives that post as a public one."""

    async def posts(self, keys: Sequence[str], is_whole: bool = True) -> dict[str, Post]:
        """Returns those of these posts that the API lists, by key."""
        found = {key_of(post): post for post in await self._with_keys(keys, is_whole)}
        if found.keys() - set(keys):
            raise QueryIgnoredError
        return found

    async def has_gone(self, key: str) -> bool:
        """Says whether the API doesn't give a post when asked for it by its id."""
        answer = await self.crawler.get(Request(self._url_of(key)))
        answer.raise_if_transient()
        with suppress(NoPostsError):
            return not self._is_public_in(json_in(answer), key)
        return True

    async def _get(self, url: str, **query: str | int) -> FetchResponse:
        answer = await self.crawler.get(Request(str(httpx.URL(url).copy_merge_params(query))))
        answer.check_status()
        return answer

    def _listing(self, order: Order, posts: list[Post], total: int, pages: int) -> Listing:
        stubs = []
        for post in posts:
            _, published, modified, *_ = said = [str(post.get(name)) for name in self.stub_fields]
            time = time_of([published], "UTC") or 0
            stubs.append(Stub(key_of(post), time, modified, digest(ascii(said))))
        if _is_unsorted(stubs, order):
            raise QueryIgnoredError
        return Listing(posts, stubs, total, pages)


class QueryIgnoredError(FeedError):
    """The error for an API that a plug-in or a proxy keeps from sorting or choosing posts."""

    def __init__(self) -> None:
        super().__init__("answers with other posts than those that were asked for")


class EmptiedError(FeedError):
    def __init__(self) -> None:
        super().__init__("lists no posts now. None was withdrawn, in case that is a fault")


class NoPostsError(FeedError):
    def __init__(self) -> None:
        super().__init__("answers with something other than a list of posts")


def _is_unsorted(stubs: list[Stub], order: Order) -> bool:
    if order is Order.ID:
        return any(a.key > b.key for a, b in pairwise(stubs))
    # WordPress sorts by local time, so a few times in UTC may be out of order.
    is_oldest_first = all(a.modified < b.modified for a, b in pairwise(stubs))
    return order is Order.MODIFIED and len(stubs) > 2 and is_oldest_first


def json_in(answer: FetchResponse) -> Any:
    """Returns an answer's JSON, passing over whatever a plug-in has printed around it."""
    text = answer.body.decode("utf-8", "replace")
    start = _JSON_START.search(text)
    try:
        return json.JSONDecoder().raw_decode(text, start.start() if start else 0)[0]
    except (ValueError, RecursionError):
        raise NoPostsError from None


def checked_posts(posts: object) -> list[Post]:
    if isinstance(posts, list) and all(isinstance(post, dict) for post in posts):
        return posts
    raise NoPostsError


def key_of(post: Post) -> str:
    if not _ID.fullmatch(post_id := str(post.get("id"))):
        raise NoPostsError
    return post_id.zfill(_KEY_LENGTH)
