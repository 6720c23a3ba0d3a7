"""Turns a page into an article's columns, by JSON-LD, then microdata, then meta tags."""

import logging
import re
import warnings
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from newsrec.articles.fields import ARTICLES
from newsrec.articles.links import absolute, comparable
from newsrec.files.columns import LIST_ITEM_LENGTH
from newsrec.sources.feeds.formats.pictures import first_picture
from newsrec.sources.feeds.rows import SUMMARY_LENGTH, Row, cleaned
from newsrec.sources.web_pages import dates, site_names
from newsrec.sources.web_pages.bylines import authors
from newsrec.sources.web_pages.headlines import headline
from newsrec.sources.web_pages.markup import html_of, select
from newsrec.sources.web_pages.page import Page, plain
from newsrec.sources.web_pages.structured_data import Item, types_of
from newsrec.sources.web_pages.url_kinds import is_home
from newsrec.text import plain_text

_BETWEEN_LABELS = re.compile(r"[,;、，；]")
_STAND_IN = re.compile(r"(?<![a-z])(logo|favicon|placeholder|fallback)(?![a-z])", re.IGNORECASE)
_PICTURE_ID = re.compile(r"[a-z\d]{7,}")
_AROUND_HEADLINE = "//*[self::article or self::main][.//h1]"
_NO, _YES = {"false", "no", "0"}, {"true", "yes", "1"}

# trafilatura's import looks for a way to use proxies, though it fetches nothing for us.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")


def row_of(page: Page, zone: str) -> Row:
    """Returns a page's row, with no id and no body. `zone` is for times that name none."""
    meta = page.meta
    summaries = meta.all("og:description", "description", "twitter:description", "dc.description")
    named = meta.all("article:section", "articlesection", "parsely-section")
    sections = [*page.stated("articleSection", "name"), *named, *_breadcrumbs(page)]
    keywords = page.stated("keywords", "name") or meta.all("news_keywords", "keywords")[:1]
    row = cleaned(
        title=headline(page),
        summary=plain_text.shortened(
            _first(page.stated("description") + summaries), SUMMARY_LENGTH
        ),
        url=page.url,
        image_url=(picture := _picture(page)),
        image_alt=_alt_text(page, picture),
        category=_first(sections),
        tags=_labels(meta.all("article:tag") or keywords)[: ARTICLES["tags"].max_length],
        publisher=_first(site_names.stated(page)),
        author=", ".join(authors(page)),
        language=page.language,
        access=_access(page),
    )
    times = {
        "published_at": dates.published_at(page, zone),
        "updated_at": dates.updated_at(page, zone),
    }
    return row | {name: time for name, time in times.items() if time}


def body_of(page: Page) -> Row:
    """Returns the `body` column: the page's `articleBody`, or its text if that says far more."""
    stated = "\n\n".join(map(_paragraphs, page.stated("articleBody")))
    shown = _extracted(page) if find_spec("trafilatura") else ""
    return cleaned(body=shown if len(shown) > 2 * len(stated) else stated)


def _extracted(page: Page) -> str:
    import trafilatura

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)  # a page with no text is no fault
    text = trafilatura.extract(page.html, url=page.url or None, include_comments=False) or ""
    return plain_text.from_text(text.replace("\n", "\n\n"))


def _paragraphs(text: str) -> str:
    return plain_text.from_either(text if "</" in text else text.replace("\n", "\n\n"))


def _breadcrumbs(page: Page) -> list[str]:
    """Returns the names of the pages between the home page and this one, the nearest first."""
    items, names = page.items, []
    trail = next((each for each in items.about_page if "breadcrumblist" in types_of(each)), {})
    for crumb in items.values(trail, "itemListElement"):
        if isinstance(crumb, dict):
            url = absolute(_first(items.texts(crumb, "item", "url", "@id")), page.base)
            if url and not is_home(url) and comparable(url) != comparable(page.url):
                names.append(_first(items.texts(crumb, "name") or _names_within(page, crumb)))
    others = site_names.to_compare(page) | {site_names.letters(headline(page))}
    return [name for name in reversed(names) if site_names.letters(name) not in others]


def _names_within(page: Page, crumb: Item) -> list[str]:
    within = (each for each in page.items.values(crumb, "item") if isinstance(each, dict))
    return [name for item in within for name in page.items.texts(item, "name")]


def _picture(page: Page) -> str:
    """Returns the article's picture, in the size that OpenGraph gives for cards if it has that."""
    stated = _pictures(page, page.stated("image", "url", "contentUrl"))
    names = (
        "og:image",
        "og:image:url",
        "og:image:secure_url",
        "twitter:image",
        "twitter:image:src",
    )
    links = (each.get("href") or "" for each in select(page.root, "//link[@rel='image_src']"))
    shared = _pictures(page, [*page.meta.all(*names), *links, *page.stated("thumbnailUrl")])
    is_same = stated and shared and _marks(stated[0]) & _marks(shared[0])
    found = [*shared, *stated] if is_same else [*stated, *shared]
    if not found:
        articles = map(html_of, select(page.root, _AROUND_HEADLINE)[-1:])
        found = _pictures(page, map(first_picture, articles))
    return min(found, key=lambda url: bool(_STAND_IN.search(urlsplit(url).path)), default="")


def _alt_text(page: Page, picture: str) -> str:
    is_shared = picture in _pictures(page, page.meta.all("og:image")[:1])
    return _first(page.meta.all("og:image:alt")) if is_shared else ""


def _pictures(page: Page, links: Iterable[str]) -> list[str]:
    return list(filter(None, (absolute(link.replace("&amp;", "&"), page.base) for link in links)))


def _marks(url: str) -> set[str]:
    """Returns the parts of a picture's URL that its other sizes share: its name, and any id."""
    path = unquote(urlsplit(url).path).lower()
    ids = {word for word in _PICTURE_ID.findall(path) if not word.isalpha()}
    return {PurePosixPath(path).stem, *ids}


def _access(page: Page) -> str | None:
    """Returns `paywall` if the article or any part of it isn't free, or `free` if it says so."""
    parts = [part for item in page.descriptions for part in page.items.values(item, "hasPart")]
    items = [*page.descriptions, *(part for part in parts if isinstance(part, dict))]
    said = [text for item in items for text in page.items.texts(item, "isAccessibleForFree")]
    answers = {text.rpartition("/")[2].lower() for text in said}
    if answers & _NO or page.meta.first("article:content_tier").lower() == "locked":
        return "paywall"
    return "free" if answers & _YES else None


def _first(texts: Iterable[str]) -> str:
    return next(filter(None, map(plain, texts)), "")


def _labels(texts: list[str]) -> list[str]:
    """Returns each label once. One text is a list with commas; several are a label each."""
    labels = [plain(text) for text in texts]
    if len(labels) == 1:
        labels = [label.strip() for label in _BETWEEN_LABELS.split(labels[0])]
    return list(dict.fromkeys(label for label in labels if 0 < len(label) <= LIST_ITEM_LENGTH))
