"""Makes an article's row of a WordPress post, in the shape that the REST API gives it."""

from collections import defaultdict
from functools import lru_cache

from newsrec.sources.cms import wordpress_access, wordpress_markup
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
    value_at,
)
from newsrec.storage.mongo import Document
from newsrec.text.html_links import with_absolute_links
from newsrec.text.plain_text import from_either, from_html, one_line

PRIMARY_CATEGORY_FIELDS = ("_yoast_wpseo_primary_category", "rank_math_primary_category")

_NOT_POSTS = {"page", "attachment", "revision", "nav_menu_item"}
_STATUSES = {"publish": "published", "future": "scheduled"}
# The slugs of the category that a new site starts with, in WordPress's commoner languages.
_UNCATEGORIZED = {
    *("uncategorized", "uncategorised", "allgemein", "unkategorisiert", "non-classe"),
    *("sin-categoria", "sem-categoria", "senza-categoria", "geen-categorie", "bez-kategorii"),
    *("okategoriserade", "ikke-kategoriseret", "ukategorisert", "nezarazene", "bez-rubriki"),
    *("未分类", "未分類", "미분류", "без рубрики", "غير مصنف"),
}


def row_of(post: Post, zone: str = "UTC") -> Document:
    """Returns a post's row. It leaves out each field that the post doesn't tell of.

    `zone` is the site's, for a post that lacks its times in UTC. Raises BadPost. Pass rows through
    `versions.compared` before publishing them, so that a post that came another way is unchanged.
    """
    row = identity(text_at(post, "id"), _guid(post))
    times = {
        ours: time_in(text_at(post, f"{theirs}_gmt")) or time_in(text_at(post, theirs), zone)
        for ours, theirs in (("published_at", "date"), ("updated_at", "modified"))
    }
    url = address(text_at(post, "link"))
    told: Told = {"url": url} if url else {}
    if why_unpublished(post):
        return row | fields_of(told, updated_at=times["updated_at"]) | {"status": "unpublished"}
    if status := text_at(post, "status"):
        row["status"] = _STATUSES[status]
    if post.get("title") is not None:
        told["title"] = _plain(_either_form(post, "title"))
    told |= _text(post, url) | _terms(post, url) | _author(post) | _picture(post, url) | _site(post)
    return row | fields_of(told, **times)


def why_unpublished(post: Post) -> str:
    """Returns a word for why readers are not to see a post, such as `draft`, or "" if they are."""
    if (kind := text_at(post, "type")) in _NOT_POSTS:
        return kind
    if (status := text_at(post, "status")) not in (*_STATUSES, ""):
        return status
    is_protected = any(value_at(post, part, "protected") for part in ("content", "excerpt"))
    return "password-protected" if is_protected or post.get("password") else ""


def _guid(post: Post) -> str:
    # WordPress stores it with & escaped, and an export's XML unescapes that.
    return _either_form(post, "guid").replace("&#038;", "&").replace("&amp;", "&")


def _either_form(post: Post, name: str) -> str:
    """Returns a field as WordPress stores it if the post has that, and otherwise as rendered."""
    return text_at(post, name, "raw") or text_at(post, name, "rendered") or text_at(post, name)


def _plain(text: str) -> str:
    return one_line(from_either(text))


_name = lru_cache(REMEMBERED_NAMES)(_plain)


def _text(post: Post, url: str) -> Told:
    """Returns the post's text, summary and access. A teaser never stands for the text."""
    access = wordpress_access.access_of(post)
    told: Told = {"access": access} if access else {}
    raw, rendered = (value_at(post, "content", form) for form in ("raw", "rendered"))
    public = None
    if isinstance(raw, str):
        # Rendering may add a wall, share buttons or related posts.
        whole = wordpress_markup.html_of(raw)
        told["body_html"] = with_absolute_links(whole, url)
        part, more, _ = raw.partition("<!--more")
        if access == "paywall":
            part = wordpress_access.public_part(part, otherwise=part if more else "")
        public = whole if part == raw else wordpress_markup.html_of(part)
    elif isinstance(rendered, str):
        public = wordpress_markup.without_shortcodes(rendered).strip()
        if access == "paywall" and not wordpress_access.is_rendered_whole(post):
            public = wordpress_markup.without_shortcodes(wordpress_access.public_part(rendered))
        elif public:  # plug-ins that hide a text often leave nothing in its place
            told["body_html"] = with_absolute_links(public, url)
            public = "" if access == "paywall" else public
        else:
            public = None
    return told | _summary(post, url, public, access)


def _summary(post: Post, url: str, public: str | None, access: str) -> Told:
    """Returns the post's excerpt, or else the opening of the HTML that anyone may read."""
    raw, rendered = (value_at(post, "excerpt", form) for form in ("raw", "rendered"))
    if isinstance(raw, str):
        excerpt = _plain(wordpress_markup.without_shortcodes(raw)) if raw else ""
    elif isinstance(rendered, str):
        markup = wordpress_markup.without_more_link(rendered, url)
        excerpt = one_line(from_html(wordpress_markup.without_shortcodes(markup)))
        excerpt = wordpress_markup.without_more_mark(excerpt)
        # One that WordPress made of a members' post may hold their text, or the wall's.
        if access == "paywall" and excerpt in _plain(text_at(post, "content", "rendered")):
            return {"summary": opening} if (opening := opening_of(public or "")) else {}
    else:
        return {}
    if excerpt:
        return {"summary": excerpt}
    return {} if public is None else {"summary": opening_of(public)}


def _terms(post: Post, url: str) -> Told:
    """Returns the section and the tags, if the post has their names or is known to have none."""
    told: Told = {}
    terms = defaultdict(list)
    for group in list_at(post, "_embedded", "wp:term"):
        for term in list_at(group):
            terms[text_at(term, "taxonomy")].append(term)
    categories, tags = terms["category"], terms["post_tag"]
    if categories or post.get("categories") == []:
        told["category"] = _section(post, categories, url)
    if (tags or post.get("tags") == []) and len(tags) >= len(list_at(post, "tags")):
        told["tags"] = labels(_name(text_at(tag, "name")) for tag in tags)
    return told


def _section(post: Post, categories: list[Post], url: str) -> str:
    """Returns the primary category, else the one in the post's address, else the first."""
    named = [
        (name, each)
        for each in categories
        if (name := _name(text_at(each, "name")))
        and name.lower() not in _UNCATEGORIZED
        and text_at(each, "slug") not in _UNCATEGORIZED
    ]
    if len(named) <= 1:
        return named[0][0] if named else ""
    for field in PRIMARY_CATEGORY_FIELDS:
        primary = text_at(post, "meta", field)
        for name, each in named:
            if primary and text_at(each, "id") == primary:
                return name
    for folder in reversed(url.rstrip("/").split("/")[3:-1]):
        for name, each in named:
            if text_at(each, "slug") == folder:
                return Fallback(name)
    return Fallback(named[0][0])


def _author(post: Post) -> Told:
    # Plug-ins for several authors list them here, and leave the post's own to one user.
    listed = [*list_at(post, "authors"), *list_at(post, "coauthors")]
    if names := labels(_plain(text_at(each, "display_name")) for each in listed):
        return {"author": ", ".join(names)}
    if name := _name(text_at(post, "_embedded", "author", 0, "name")):
        return {"author": Fallback(name)}
    name = _plain(text_at(post, "yoast_head_json", "author"))
    return {"author": Fallback(name)} if name else {}


def _picture(post: Post, url: str) -> Told:
    media = "_embedded", "wp:featuredmedia", 0
    if picture := address(text_at(post, *media, "source_url"), url):
        alt = _plain(text_at(post, *media, "alt_text"))
        return {"image_url": picture, "image_alt": alt} if alt else {"image_url": picture}
    if picture := address(text_at(post, "jetpack_featured_media_url"), url):
        return {"image_url": Fallback(picture)}
    return {"image_url": ""} if post.get("featured_media") == 0 else {}


def _site(post: Post) -> Told:
    """Returns the language and the site's name, which only plug-ins add to an answer."""
    language = (
        text_at(post, "lang")
        or text_at(post, "wpml_current_locale")
        or text_at(post, "yoast_head_json", "og_locale")
    )
    publisher = text_at(post, "site_name") or text_at(post, "yoast_head_json", "og_site_name")
    told = {"language": language.replace("_", "-"), "publisher": _name(publisher)}
    return {name: Fallback(value) for name, value in told.items() if value}
