"""Reads WordPress's export, and gives each post the shape that the REST API would."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from newsrec.sources.cms import wordpress, wordpress_access
from newsrec.sources.cms.files import wxr
from newsrec.sources.cms.files.spool import Spool
from newsrec.sources.cms.posts import BadPost, Post

_FIELDS = {
    "{wp}post_id": "id",
    "guid": "guid",
    "link": "link",
    "title": "title",
    "{wp}post_type": "type",
    "{wp}status": "status",
    "{wp}post_date": "date",
    "{wp}post_date_gmt": "date_gmt",
    "{wp}post_modified": "modified",
    "{wp}post_modified_gmt": "modified_gmt",
    "{dc}creator": "login",
}
_TEXTS = {"{content}encoded": "content", "{excerpt}encoded": "excerpt"}
_CUSTOM_FIELDS = {"_thumbnail_id", *wordpress.PRIMARY_CATEGORY_FIELDS, *wordpress_access.FIELDS}
_OF_THE_SITE = {"title": "site_name", "language": "lang"}
# A page may once have been a post. Other types are mostly a shop's, a theme's or a plug-in's.
_TYPES = {"post", "article", "news", "story", "page"}
_NO_DATE = "0000-00-00 00:00:00"


def spool_export(pieces: Iterator[str], spool: Spool) -> None:
    """Spools the posts, each with its line, and the authors, categories and pictures they name."""
    for line, element in wxr.elements_in(pieces):
        if element is None:
            spool.add_post(line, BadPost("is not well-formed XML"))
        elif element.tag == "item":
            _spool_item(line, element, spool)
        elif element.tag == "{wp}author":
            name = _text(element, "{wp}author_display_name")
            spool.add("authors", _text(element, "{wp}author_login"), name)
        elif element.tag == "{wp}category":
            slug = _text(element, "{wp}category_nicename")
            spool.add("categories", slug, _text(element, "{wp}term_id"))
        elif element.tag in _OF_THE_SITE:
            spool.site[_OF_THE_SITE[element.tag]] = _content(element).strip()


def joined(post: dict[str, Any], spool: Spool) -> Post:
    """Returns a spooled post with what it names elsewhere in the export."""
    terms, login = post.pop("terms"), post.pop("login", "")
    for term in terms:
        if term["taxonomy"] == "category":
            term["id"] = spool.first("categories", term["slug"])
        elif term["taxonomy"] == "language":  # of Polylang
            post["lang"] = term["slug"]
        elif term["taxonomy"] == "author":  # of Co-Authors Plus
            name = spool.first("guests", term["slug"]) or spool.first("authors", term["name"])
            post.setdefault("authors", []).append({"display_name": name or term["name"]})
    post["_embedded"] = {
        "wp:term": [terms],
        "author": [{"name": spool.first("authors", login) or login}],
    }
    if picture := post["meta"].get("_thumbnail_id"):
        post["_embedded"]["wp:featuredmedia"] = [{"source_url": spool.first("pictures", picture)}]
    none: dict[str, Any] = {"categories": [], "tags": [], "featured_media": picture or 0}
    return spool.site | none | post


def _spool_item(line: int, item: Element, spool: Spool) -> None:
    kind = _text(item, "{wp}post_type") or "post"
    if kind == "attachment":
        address = _text(item, "{wp}attachment_url") or _text(item, "guid")
        spool.add("pictures", _text(item, "{wp}post_id"), address)
    elif kind == "guest-author":
        spool.add("guests", _text(item, "{wp}post_name"), _text(item, "title"))
    if kind not in _TYPES:
        spool.left_out[kind] += 1
    elif not (post := _post_in(item)).get("status"):
        spool.add_post(line, BadPost("has no status"))
    else:
        spool.add_post(line, post)


def _post_in(item: Element) -> dict[str, Any]:
    post: dict[str, Any] = {"terms": [], "meta": {}, "excerpt": {"raw": ""}}
    for child in item:
        if child.tag in _FIELDS:
            post[_FIELDS[child.tag]] = _content(child).strip()
        elif child.tag in _TEXTS:
            post[_TEXTS[child.tag]] = {"raw": _content(child)}
        elif child.tag == "{wp}post_password":
            post["password"] = bool(child.text)
        elif child.tag == "category":
            taxonomy = child.get("domain", "category")
            term = {"slug": child.get("nicename", ""), "name": _content(child)}
            post["terms"].append(term | {"taxonomy": "post_tag" if taxonomy == "tag" else taxonomy})
        elif (
            child.tag == "{wp}postmeta" and (name := _text(child, "{wp}meta_key")) in _CUSTOM_FIELDS
        ):
            post["meta"][name] = _text(child, "{wp}meta_value")
    if post.get("date_gmt", _NO_DATE) == _NO_DATE:
        # Other systems that write this format give only RSS's date, which names its zone.
        post["date_gmt"] = "" if "date" in post else _text(item, "pubDate")
    return post


def _text(parent: Element, tag: str) -> str:
    return (parent.findtext(tag) or "").strip()


def _content(element: Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""
