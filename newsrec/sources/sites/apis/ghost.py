"""Asks Ghost's Content API for posts."""

import re
from collections.abc import Sequence

import httpx

from newsrec.models import SiteArchive
from newsrec.sources.cms import ghost
from newsrec.sources.cms.posts import Post, list_at
from newsrec.sources.sites.apis.api import (
    Api,
    Listing,
    NoPostsError,
    Order,
    checked_posts,
    json_in,
    key_of,
)
from newsrec.storage.mongo import Document
from newsrec.text import plain_text

_PATH = re.compile(r"(?P<root>.*/ghost/api/(?:\w+/)?content)(?:/posts)?/?")
_WHOLE = {"include": "tags,authors"}
_ORDERS = {
    Order.ID: "id asc",
    Order.PUBLISHED: "published_at desc",
    Order.MODIFIED: "updated_at desc",
}


class Ghost(Api):
    kind = SiteArchive.Kind.GHOST
    # A change of tags, or of many posts' access at once, leaves `updated_at` alone.
    stub_fields = ("id", "published_at", "updated_at", "visibility", "slug", "tags")

    @classmethod
    def at(cls, url: str) -> str | None:
        given = httpx.URL(url)
        found = _PATH.fullmatch(given.path)
        query = {name: given.params[name] for name in ("key", "filter") if name in given.params}
        return str(given.copy_with(path=f"{found['root']}/posts/", params=query)) if found else None

    async def listing(self, order: Order, page: int, size: int) -> Listing:
        fields = ",".join(name for name in self.stub_fields if name != "tags")
        query = _WHOLE
        if order is not Order.ANY:
            query = {"order": _ORDERS[order], "fields": fields, "include": "tags"}
        match json_in(await self._get(self.url, page=page, limit=size, **query)):
            case {"posts": posts, "meta": {"pagination": {"total": int(total), "pages": int(n)}}}:
                return self._listing(order, checked_posts(posts), total, n)
        raise NoPostsError

    async def title(self) -> str:
        match json_in(await self._get(self._beside("../settings/"))):
            case {"settings": {"title": str(title)}}:
                return plain_text.from_text(title)
        return ""

    def row_of(self, post: Post) -> Document:
        return ghost.row_of(post)

    async def _with_keys(self, keys: Sequence[str], is_whole: bool) -> list[Post]:
        wanted = "id:[" + ",".join(f"'{key}'" for key in keys) + "]"
        if chosen := httpx.URL(self.url).params.get("filter"):
            wanted += f"+({chosen})"
        parts = _WHOLE if is_whole else {"fields": "id"}
        match json_in(await self._get(self.url, filter=wanted, limit=len(keys), **parts)):
            case {"posts": posts}:
                return checked_posts(posts)
        raise NoPostsError

    def _url_of(self, key: str) -> str:
        return self._beside(f"{key}/")

    def _is_public_in(self, answer: object, key: str) -> bool:
        posts = checked_posts(list_at(answer, "posts"))
        return any(key_of(post) == key and not ghost.why_unpublished(post) for post in posts)

    def _beside(self, path: str) -> str:
        given = httpx.URL(self.url)
        return str(given.join(path).copy_with(params={"key": given.params.get("key", "")}))
