"""Makes an article's row of a Ghost post, in the shape that its APIs and webhooks give it."""

import re
from functools import lru_cache
from html import escape
from urllib.parse import quote

from newsrec.sources.cms import ghost_markup
from newsrec.sources.cms.markup import address, opening_of
from newsrec.sources.cms.posts import (
    REMEMBERED_NAMES,
    Fallback,
    Post,
    Told,
    fields_of,
    identity,
    labels,
    list_at,
    text_at,
    time_in,
)
from newsrec.storage.mongo import Document
from newsrec.text.html_links import with_absolute_links
from newsrec.text.plain_text import from_text, one_line

_SITE = "__GHOST_URL__"  # what Ghost stores in place of its own address
_LINK_TO_SITE = re.compile(rf"""(?:href|src|srcset|poster)=(["']){_SITE}[^<>]*?\1|{_SITE}""")
_PREVIEW = re.compile(r"/(p|email)/[0-9a-f-]{36}/$")


def row_of(post: Post, *, site: str = "") -> Document:
    """Returns a post's row. It leaves out each field that the post doesn't tell of.

    `site` is the site's address, which the posts of an export lack. Raises BadPost. Pass rows
    through `versions.compared` before publishing them, as for WordPress.
    """
    row = identity(post_id := text_at(post, "id"), _guid(post, post_id))
    site = site.rstrip("/")
    told, updated_at = _url(post, site), time_in(text_at(post, "updated_at"))
    if why_unpublished(post):
        return row | fields_of(told, updated_at=updated_at) | {"status": "unpublished"}
    # The Content API gives no status, since it lists only what is published.
    row["status"] = text_at(post, "status") or "published"
    if "title" in post:
        told["title"] = _plain(text_at(post, "title"))
    base = str(told.get("url", "")) or address(text_at(post, "url"))
    told |= _text(post, site, base) | _names(post) | _picture(post, site, base)
    published_at = time_in(text_at(post, "published_at"))
    return row | fields_of(told, published_at=published_at, updated_at=updated_at)


def why_unpublished(post: Post) -> str:
    """Returns a word for why readers are not to see a post, such as `draft`, or "" if they are."""
    status = text_at(post, "status")
    if post.get("page") or text_at(post, "type") == "page":
        return "page"
    if post.get("email_only") or status == "sent":
        return "e-mail only"
    if status:
        return "" if status in ("published", "scheduled") else status
    is_draft = post.get("published_at", "") is None or _PREVIEW.search(text_at(post, "url"))
    return "draft" if is_draft else ""


def _guid(post: Post, post_id: str) -> str:
    # Before version 1, every site numbered its posts from 1.
    return post_id if len(post_id) >= 24 else text_at(post, "uuid")


def _plain(text: str) -> str:
    return one_line(from_text(text))


_plain_name = lru_cache(REMEMBERED_NAMES)(_plain)


def _url(post: Post, site: str) -> Told:
    """Returns the post's public address. Until it has one, Ghost gives a preview's or /404/."""
    if url := _on_site(text_at(post, "url"), site):
        return {} if _PREVIEW.search(url) or url.endswith("/404/") else {"url": url}
    slug = text_at(post, "slug")
    return {"url": Fallback(f"{site}/{quote(slug)}/")} if site and slug else {}


def _on_site(link: str, site: str, base: str = "") -> str:
    if link.startswith(_SITE):
        return site and address(link.replace(_SITE, site))
    return address(link, base or site)


def _text(post: Post, site: str, base: str) -> Told:
    """Returns the post's text, summary and access. A free preview never stands for the text."""
    given = ghost_markup.html_in(post)
    markup = given or ghost_markup.html_made_for(post)
    markup = markup.replace(_SITE, site) if site else _LINK_TO_SITE.sub("", markup)
    preview, wall, _ = markup.partition(ghost_markup.PAYWALL)
    visibility, is_cut = text_at(post, "visibility"), post.get("access") is False
    told: Told = {}
    # On a public post, Ghost ignores a paywall card.
    if is_walled := visibility != "public" and bool(visibility or wall or is_cut):
        told["access"] = "paywall"
    elif visibility:
        told["access"] = "free"
    if markup and not is_cut:
        body = with_absolute_links(markup, base)
        told["body_html"] = body if given else Fallback(body)
    public = markup if is_cut or not is_walled else preview if wall else ""
    if excerpt := _plain(text_at(post, "custom_excerpt")):
        told["summary"] = excerpt
    elif "custom_excerpt" in post and (given or (is_walled and (markup or "html" in post))):
        told["summary"] = opening_of(public)
    elif "custom_excerpt" in post and markup:
        told["summary"] = Fallback(opening_of(public))
    elif not is_walled and (excerpt := opening_of(escape(text_at(post, "excerpt")))):
        told["summary"] = Fallback(excerpt)
    return told


def _names(post: Post) -> Told:
    """Returns the section, tags and authors, if they were asked for, and the site's own names."""
    told: Told = {}
    if isinstance(post.get("tags"), list):
        named = ((_name(tag), text_at(tag, "visibility")) for tag in post["tags"])
        tags = labels(name for name, seen in named if seen != "internal" and name[:1] != "#")
        told |= {"tags": tags, "category": tags[0] if tags else ""}
    if authors := labels(map(_name, list_at(post, "authors") or [post.get("primary_author")])):
        told["author"] = ", ".join(authors)
    if language := text_at(post, "locale") or text_at(post, "language"):
        told["language"] = language.replace("_", "-")
    if publisher := _plain_name(text_at(post, "site_name")):
        told["publisher"] = publisher
    return told


def _name(tag_or_author: object) -> str:
    return _plain_name(text_at(tag_or_author, "name") or text_at(tag_or_author))


def _picture(post: Post, site: str, base: str) -> Told:
    if picture := text_at(post, "feature_image") or text_at(post, "image"):
        alt = (
            {"image_alt": text_at(post, "feature_image_alt")} if "feature_image_alt" in post else {}
        )
        return {"image_url": url, **alt} if (url := _on_site(picture, site, base)) else {}
    return {"image_url": ""} if "feature_image" in post else {}
