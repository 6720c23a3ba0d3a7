"""Finds the article that a publisher's page shows."""

from collections.abc import Mapping
from typing import Any

from newsrec.articles import by_url
from newsrec.articles.links import comparable, site_of
from newsrec.base import clock
from newsrec.files.columns import URL_LENGTH
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue


def urls_of(page: Mapping[str, Any]) -> list[str]:
    """Returns the URLs that a browser gives for a page, the canonical one first."""
    return [page[name] for name in ("url", "location") if 0 < len(page.get(name, "")) <= URL_LENGTH]


def article_on(
    catalogue: Catalogue, page: Mapping[str, Any], editions: frozenset[str]
) -> Article | None:
    """Returns the page's article, by id or else by URL. An expired one's page may still be read."""
    number = catalogue.number_of.get(page.get("article_id", ""))
    if number is None and (forms := _forms(urls_of(page))):
        number = by_url.number_at(forms)
    article = catalogue.articles.get(number or 0)
    if article is None or article.published_at > clock.now() or article.withdrawn:
        return None
    return article if article.belongs_to(editions) else None


def _forms(urls: list[str]) -> list[str]:
    forms = []
    for url in urls:
        if form := comparable(url):
            forms += [form, form.removeprefix(site_of(url))]  # an article's may be a path alone
    return forms
