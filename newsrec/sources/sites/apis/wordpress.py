"""Asks WordPress's REST API for posts, using only what version 4.7 already had.

No request names a time: `modified_after` came late, and compares the site's local time.
"""

import re
from collections.abc import Sequence
from http import HTTPStatus

import httpx

from newsrec.fetcher.errors import FeedError, StatusError
from newsrec.models import SiteArchive
from newsrec.sources.cms import wordpress
from newsrec.sources.cms.posts import Post
from newsrec.sources.sites.apis.api import Api, Listing, Order, checked_posts, json_in, key_of
from newsrec.storage.mongo import Document
from newsrec.text import plain_text

_POSTS = "/wp/v2/posts"
_PATH = re.compile(r"(?P<root>.*?)(?:/wp/v2(?P<type>/[\w-]+)?|(?<=/wp-json))/?")
# Before version 5.4, any value embeds everything.
_WHOLE = {"_embed": "author,wp:term,wp:featuredmedia"}
_ORDERS = {
    Order.ID: {"orderby": "id", "order": "asc"},
    Order.PUBLISHED: {"orderby": "date", "order": "desc"},
    Order.MODIFIED: {"orderby": "modified", "order": "desc"},
}
# A URL that a user gives keeps its other parameters, such as `lang` or `categories`.
_OURS = {"page", "per_page", "offset", "order", "orderby", "include", "_fields", "_embed"}


class WordPress(Api):
    kind = SiteArchive.Kind.WORDPRESS
    stub_fields = ("id", "date_gmt", "modified_gmt", "link")

    @classmethod
    def at(cls, url: str) -> str | None:
        given = httpx.URL(url)
        query = [pair for pair in given.params.multi_items() if pair[0] not in _OURS]
        route = given.params.get("rest_route")
        found = _PATH.fullmatch(given.path if route is None else route.rstrip("/") or "/wp/v2")
        if found is None:
            return None
        posts = found["root"] + (f"/wp/v2{found['type']}" if found["type"] else _POSTS)
        return _with_route(str(given.copy_with(params=tuple(query))), posts)

    @classmethod
    def under(cls, root: str) -> str:
        """Returns the URL of the posts, given that of the API's root, whatever that is called."""
        return _with_route(root, _route(root).rstrip("/") + _POSTS)

    async def listing(self, order: Order, page: int, size: int) -> Listing:
        query = _WHOLE
        if order is not Order.ANY:
            query = _ORDERS[order] | {"_fields": ",".join(self.stub_fields)}
        try:
            answer = await self._get(self.url, page=page, per_page=size, **query)
        except StatusError as error:
            if page == 1 or error.status != HTTPStatus.BAD_REQUEST:
                raise
            first = await self.listing(order, 1, size)
            if page <= first.pages:
                raise
            return Listing([], [], first.total, first.pages)
        posts = checked_posts(json_in(answer))
        counts = [answer.headers.get(name, "") for name in ("x-wp-total", "x-wp-totalpages")]
        if not all(count.isdecimal() and len(count) < 9 for count in counts):
            raise FeedError("doesn't say in X-WP-Total how many posts it has")
        return self._listing(order, posts, *map(int, counts))

    async def title(self) -> str:
        root = _route(self.url).rpartition("/wp/v2/")[0] + "/"
        index = json_in(await self._get(_with_route(self.url, root), _fields="name"))
        return plain_text.from_html(str(index.get("name") or "")) if isinstance(index, dict) else ""

    def row_of(self, post: Post) -> Document:
        return wordpress.row_of(post)

    async def _with_keys(self, keys: Sequence[str], is_whole: bool) -> list[Post]:
        ids = ",".join(key.lstrip("0") for key in keys)
        parts = _WHOLE if is_whole else {"_fields": "id"}
        answer = await self._get(self.url, include=ids, per_page=len(keys), **parts)
        return checked_posts(json_in(answer))

    def _url_of(self, key: str) -> str:
        return _with_route(self.url, f"{_route(self.url)}/{key.lstrip('0')}")

    def _is_public_in(self, answer: object, key: str) -> bool:
        posts = checked_posts(answer if isinstance(answer, list) else [answer])
        return any(key_of(post) == key and not wordpress.why_unpublished(post) for post in posts)


def _route(url: str) -> str:
    given = httpx.URL(url)
    return str(given.params.get("rest_route", given.path))


def _with_route(url: str, route: str) -> str:
    """Replaces a URL's route, which without pretty permalinks is in its query."""
    given = httpx.URL(url)
    if "rest_route" in given.params:
        return str(given.copy_set_param("rest_route", route))
    return str(given.copy_with(path=route))
