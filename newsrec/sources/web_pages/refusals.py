"""Says why a page is not to become an article. Each reason reads on from the page's URL."""

import re
from collections import Counter
from urllib.parse import parse_qsl, unquote, urlsplit

from newsrec.fetcher.fetch import AGENT
from newsrec.sources.web_pages import url_kinds
from newsrec.sources.web_pages.bylines import authors
from newsrec.sources.web_pages.dates import published_at, stated_publication
from newsrec.sources.web_pages.headlines import headline
from newsrec.sources.web_pages.markup import select, text_of
from newsrec.sources.web_pages.page import Page
from newsrec.sources.web_pages.site_names import letters
from newsrec.sources.web_pages.structured_data import types_of
from newsrec.sources.web_pages.url_kinds import HOME, PREVIEW, SEARCH

SIGN_IN, MISSING = "is a page for signing in", "says that the page wasn't found"
LIST, FIXED = "is a list of other pages", "is a fixed page, such as About"

_TYPES = {
    "searchresultspage": SEARCH,
    **dict.fromkeys(("collectionpage", "profilepage"), LIST),
    **dict.fromkeys(("aboutpage", "contactpage", "checkoutpage"), FIXED),
}
# WordPress and Ghost name the kind of page in its body's class.
_CLASSES = {
    "error404": MISSING,
    **dict.fromkeys(("search-results", "search-no-results"), SEARCH),
    **dict.fromkeys(("archive", "tag-template", "author-template", "paged"), LIST),
    **dict.fromkeys(("page-template", "page-template-default"), FIXED),
}
_FOLDERS = {
    **dict.fromkeys(("tag", "tags", "category", "section", "topic", "topics"), LIST),
    **dict.fromkeys(("author", "authors", "page"), LIST),
    **dict.fromkeys(("login", "log-in", "signin", "sign-in", "register", "account"), SIGN_IN),
}
_SEARCH_TITLE = re.compile(
    r"(search results?|results for|you searched for|search(:|$))(\W|$)", re.I
)
_NOT_FOUND = re.compile(
    r"\b404\b|not (be )?found|(n.t|not) (find|exist)|no longer (exists|available)|nicht gefunden"
    r"|introuvable|non trouvée|(no|não) encontrada|non trovata|niet gevonden|не найдена"
    r"|页面不存在|找不到|見つかりません|찾을 수 없",
    re.IGNORECASE,
)
_ONLY_NOT_FOUND = re.compile(r"(error)?404((page)?notfound|error)?|(page)?notfound(404)?")
_NO_INDEX = re.compile(r"(^|,)\s*(noindex|none)\b", re.IGNORECASE)
_DATED_PATH = re.compile(r"/20\d\d/[01]\d/(\d\d/)?[^/]*[^\W\d][^/]*/?$")
_OUTSIDE_MENUS = "[not(ancestor::nav or ancestor::header or ancestor::footer or ancestor::aside)]"
_PROSE_LENGTH = 300  # characters in paragraphs that follow one another, which few teasers have


def other_kind(page: Page) -> str:
    """Returns what shows that a page is something other than an article, or "" if nothing does."""
    title, is_dated = headline(page), bool(stated_publication(page))
    if page.url and url_kinds.is_home(page.url):
        return HOME
    if url_kinds.is_search(page.url):
        return SEARCH
    if _ONLY_NOT_FOUND.fullmatch(letters(title)) or (_NOT_FOUND.search(title) and not is_dated):
        return MISSING
    if page.articles and is_dated:
        return ""
    types = (kind for item in page.items.about_page for kind in sorted(types_of(item)))
    if reason := next(filter(None, map(_TYPES.get, types)), ""):
        return reason
    return "" if is_dated else _kind_of_undated(page, title)


def no_article(page: Page, is_named: bool = False) -> str:
    """Returns why a page can't be taken for an article, or "" if it can.

    For a page that somebody asked for by name, prose with a date or a byline is enough.
    """
    if reason := other_kind(page):
        return reason
    if not headline(page):
        return "has no headline"
    is_marked = page.articles or "article" in page.meta.first("og:type").lower()
    is_laid_out = select(page.root, "//article[.//h1][.//time][.//p]")
    if is_marked or is_laid_out or stated_publication(page) or _DATED_PATH.search(page.url):
        return ""
    if is_named and _has_prose(page) and (published_at(page, "UTC") or authors(page)):
        return ""
    return "doesn't say that it is an article, by JSON-LD, og:type or a date of publication"


def unlisted(page: Page) -> str:
    """Returns why an article is to be added only if somebody asks for it by name, or ""."""
    orders = [*page.meta.all("robots", AGENT), page.robots_header.replace(f"{AGENT}:", "")]
    if any(map(_NO_INDEX.search, orders)):
        return "asks not to be indexed"
    if "draft" in " ".join(page.stated("creativeWorkStatus", "name")).lower():
        return PREVIEW
    words = (value.casefold().strip() for _, value in parse_qsl(urlsplit(page.served_from).query))
    title = headline(page).casefold()
    if urlsplit(page.url).query and any(w in title for w in words if w and not w.isdecimal()):
        return "repeats words from its URL, as a search page does"
    if "page-template-default" in _classes(page):  # which some plug-ins mark as an article
        return FIXED
    return url_kinds.no_article(page.served_from) or url_kinds.no_article(page.url)


def _kind_of_undated(page: Page, title: str) -> str:
    if _SEARCH_TITLE.match(title):
        return SEARCH
    folders = unquote(urlsplit(page.url).path).lower().strip("/").split("/")[-2:]
    if reason := next(filter(None, map(_CLASSES.get, _classes(page))), ""):
        return reason
    if reason := next(filter(None, map(_FOLDERS.get, folders)), ""):
        return reason
    if _has_prose(page):
        return ""
    if select(page.root, "//input[@type='password']" + _OUTSIDE_MENUS):
        return SIGN_IN
    teasers = "//a[ancestor::h2 or ancestor::h3 or ancestor::li or .//h2 or .//h3]"
    is_list = len(select(page.root, teasers + _OUTSIDE_MENUS)) > 1 and not page.articles
    return LIST if is_list else ""


def _classes(page: Page) -> list[str]:
    return [name for body in page.root.iter("body") for name in (body.get("class") or "").split()]


def _has_prose(page: Page) -> bool:
    lengths: Counter[object] = Counter()
    for paragraph in select(page.root, "//p[not(ancestor::a)]" + _OUTSIDE_MENUS):
        lengths[paragraph.getparent()] += len(text_of(paragraph))
    return max(lengths.values(), default=0) >= _PROSE_LENGTH
