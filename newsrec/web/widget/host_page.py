"""Finds the article that a publisher's page shows."""

from collections.abc import Iterator, Mapping
from typing import Any

from rest_framework.request import Request

from newsrec.articles.links import comparable, site_of
from newsrec.files.columns import URL_LENGTH
from newsrec.web.api.access import editions_of, may_show
from newsrec.web.api.base import ready_site
from newsrec.web.widget import unknown_pages
from newsrec.web.widget.access import key_of
from newsrec_core.article import Article


def urls_of(page: Mapping[str, Any]) -> list[str]:
    """Returns the URLs that a browser gives for a page, the canonical one first."""
    return [page[name] for name in ("url", "location") if 0 < len(page.get(name, "")) <= URL_LENGTH]


def article_on(request: Request, page: Mapping[str, Any]) -> Article | None:
    """Returns the page's article, by id or else by URL. An expired one's page may still be read."""
    site_cache = ready_site(request)
    catalogue = site_cache.snapshot.catalogue
    if number := catalogue.number_of.get(page.get("article_id", "")):
        article = catalogue.articles.get(number)
    else:
        article = site_cache.urls.article_at(_forms(urls_of(page)), catalogue, editions_of(request))
    return article if article and not article.withdrawn and may_show(request, article) else None


def article_or_note(request: Request, page: Mapping[str, Any]) -> Article | None:
    """Returns the page's article. If it has none, the page is noted, to be fetched and added."""
    # A page that gives an id is left alone, since its publisher supplies the articles.
    if (
        (article := article_on(request, page)) is None
        and "url" in page
        and "article_id" not in page
    ):
        unknown_pages.note(key_of(request), urls_of(page))
    return article


def _forms(urls: list[str]) -> Iterator[str]:
    for url in urls:
        if form := comparable(url):
            yield form
            yield form.removeprefix(site_of(url))  # an article's may be a path alone
