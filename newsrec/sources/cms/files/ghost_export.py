"""Joins the tables of Ghost's export, and gives each post the shape that the Admin API would."""

from typing import Any

from newsrec.sources.cms.files.spool import Spool
from newsrec.sources.cms.posts import Post, text_at, value_at

# The column by which each table is looked up.
KEYS = {
    **dict.fromkeys(("tags", "users"), "id"),
    **dict.fromkeys(("posts_tags", "posts_authors", "posts_meta"), "post_id"),
    "settings": "key",
}
_KEPT = ("name", "visibility", "tag_id", "author_id", "sort_order", "email_only")
_SETTINGS = ("title", "locale", "lang", "default_locale", "permalinks")
_USUAL_PERMALINKS = (None, "/:slug/", "/{slug}/")


def spool_row(table: str, row: dict[str, Any], spool: Spool) -> None:
    """Spools what posts need of a table's row. Password hashes and keys are not among it."""
    key = text_at(row, KEYS[table])
    if table != "settings":
        spool.add(table, key, {name: row[name] for name in _KEPT if name in row})
    elif key in _SETTINGS:
        spool.site[key] = text_at(row, "value")


def joined(post: dict[str, Any], spool: Spool) -> Post:
    """Returns a post with its tags, its authors, and the site's name and language."""
    post_id, settings = text_at(post, "id"), spool.site
    post.setdefault("tags", _linked(post_id, "posts_tags", "tag_id", "tags", spool))
    authors = _linked(post_id, "posts_authors", "author_id", "users", spool)
    post.setdefault("authors", authors or [spool.first("users", text_at(post, "author_id"))])
    post.setdefault("email_only", value_at(spool.first("posts_meta", post_id), "email_only"))
    post["status"] = post.get("status") or "draft"  # as Ghost would import it
    post["site_name"] = settings.get("title")
    languages = (post.get("locale"), *map(settings.get, ("locale", "lang", "default_locale")))
    post["locale"] = next(filter(None, languages), None)
    if settings.get("permalinks") not in _USUAL_PERMALINKS:
        post.pop("slug", None)
    return post


def _linked(post_id: str, links: str, column: str, table: str, spool: Spool) -> list[Any]:
    ordered = sorted(spool.each(links, post_id), key=_place)
    return [spool.first(table, text_at(link, column)) for link in ordered]


def _place(link: Post) -> int:
    return place if isinstance(place := link.get("sort_order"), int) else 0
