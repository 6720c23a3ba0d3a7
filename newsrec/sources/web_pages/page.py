"""A parsed web page: its address, and which of its items describe the page's own article."""

import re
from collections.abc import Iterator
from functools import cached_property

from newsrec.articles.links import absolute, canonical, site_of, without_tracking
from newsrec.sources.web_pages import markup
from newsrec.sources.web_pages.markup import MetaTags, select, text_of
from newsrec.sources.web_pages.structured_data import Item, Items, types_of
from newsrec.sources.web_pages.url_kinds import is_home
from newsrec.text.plain_text import from_either, one_line

_LANGUAGE = re.compile(r"(?!utf)[a-z]{2,3}(-[a-z\d]{2,8})*", re.IGNORECASE)
_LONGEST_VALUE = 2000  # characters: more than is stored of any, but a bound on the work
_TELLING_LENGTH = 25  # characters: more than a section's name, which a teaser's headline may hold
_ARTICLE_TYPE = re.compile(r"\w*article|(blog|liveblog|socialmedia)posting|report|review|recipe")


class Page:
    """A page's markup. `served_from` is empty for a file, and `robots_header` is X-Robots-Tag."""

    def __init__(self, html: str, served_from: str = "", robots_header: str = "") -> None:
        self.html, self.served_from, self.robots_header = html, served_from, robots_header
        self.root = markup.parse(html)
        self.meta = MetaTags(self.root)
        self.items = Items(self.root)

    @cached_property
    def url(self) -> str:
        """The page's address by its own word, which a fetched page has only within its site."""
        for link in self._claimed_urls():
            url = absolute(link, self.served_from).partition("#")[0]
            is_allowed = url and (not self.served_from or site_of(url) == site_of(self.served_from))
            # Some templates name the home page as every page's canonical one.
            if is_allowed and not is_home(url):
                return without_tracking(url)
        claimed = (absolute(link) for link in self._claimed_urls())
        return without_tracking(self.served_from or next(filter(None, claimed), ""))

    @cached_property
    def base(self) -> str:
        """The URL that the page's relative links start from."""
        own = self.served_from or self.url
        bases = (absolute(each.get("href") or "", own) for each in self.root.iter("base"))
        return next(filter(None, bases), own)

    @cached_property
    def headings(self) -> list[str]:
        return list(filter(None, map(text_of, self.root.iter("h1"))))

    @cached_property
    def titles(self) -> list[str]:
        """What the page is called outside its items, perhaps with the site's name."""
        own = map(text_of, select(self.root, "//title[not(ancestor::svg)]")[:1])
        named = self.meta.all("og:title", "twitter:title", "dc.title", "dcterms.title")
        return list(filter(None, map(plain, (*named, *own))))

    @cached_property
    def all_articles(self) -> list[Item]:
        """The items that are articles, including any teasers of other pages."""
        found = self.items.about_page
        return [item for item in found if any(map(_ARTICLE_TYPE.fullmatch, types_of(item)))]

    @cached_property
    def articles(self) -> list[Item]:
        """The items that describe this page's own article. Several plug-ins may each write one."""
        here = {canonical(url) for url in (self.url, self.served_from) if url}
        shown = [text.casefold() for text in (*self.titles, *self.headings)]
        own, unplaced = [], []
        for item in self.all_articles:
            urls = (absolute(link, self.base).partition("#")[0] for link in self._links_of(item))
            # Templates often name the home page, which places no article.
            places = {canonical(url) for url in urls if url and not is_home(url)}
            headline = self.headline_of(item).casefold()
            if places & here or (headline and any(_is_one(headline, text) for text in shown)):
                own.append(item)
            elif not places:
                unplaced.append(item)
        is_one = len(set(filter(None, map(self.headline_of, unplaced)))) <= 1
        return own or (unplaced if is_one else [])

    @cached_property
    def descriptions(self) -> list[Item]:
        """The article's items, and then those that describe the web page around it."""
        found = self.items.about_page
        return self.articles + [i for i in found if any(t.endswith("page") for t in types_of(i))]

    @cached_property
    def language(self) -> str:
        tags = [
            *self.stated("inLanguage", "alternateName"),
            self.root.get("lang") or self.root.get("xml:lang") or "",
            *self.meta.all("content-language", "og:locale", "dc.language", "language"),
        ]
        return next(
            filter(_LANGUAGE.fullmatch, (tag.strip().replace("_", "-") for tag in tags)), ""
        )

    def stated(self, name: str, *inner: str) -> list[str]:
        """Returns a property's values, from the first of `descriptions` that has any."""
        found = (self.items.texts(item, name, *inner) for item in self.descriptions)
        return next(filter(None, found), [])

    def mentions(self, headline: str) -> bool:
        """Says whether any of the page's titles or headings holds this headline."""
        shown = (*self.titles, *self.headings, *map(self.headline_of, self.articles))
        return any(headline.casefold() in text.casefold() for text in shown)

    def headline_of(self, item: Item) -> str:
        given = self.items.texts(item, "headline") or self.items.texts(item, "name")
        return plain(given[0]) if given else ""

    def _claimed_urls(self) -> Iterator[str]:
        for link in self.root.iter("link"):
            if "canonical" in (link.get("rel") or "").lower().split():
                yield link.get("href") or ""
        yield from self.meta.all("og:url")
        if len(set(map(self.headline_of, self.all_articles))) == 1:
            for item in self.all_articles:
                yield from self._links_of(item)

    def _links_of(self, item: Item) -> list[str]:
        named = self.items.texts(item, "mainEntityOfPage", "url", "@id")
        links = [*self.items.texts(item, "url"), *named, *self.items.texts(item, "@id")]
        return [link for link in links if link.startswith(("http", "/"))]


def _is_one(headline: str, title: str) -> bool:
    """Says whether an item's headline is a page's title, but for a kicker or the site's name."""
    shorter, longer = sorted((headline, title), key=len)
    return title.startswith(headline) or (len(shorter) >= _TELLING_LENGTH and shorter in longer)


def plain(text: str) -> str:
    """Returns a value on one line, without the tags and entities that templates leave in it."""
    return one_line(from_either(text))[:_LONGEST_VALUE]
