"""Finds the article that a publisher's page shows."""

from itertools import product
from urllib.parse import unquote, urlsplit

from newsrec.articles import by_url
from newsrec.articles.links import without_tracking
from newsrec.base import clock
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue


def article_on(catalogue: Catalogue, article_id: str | None, url: str | None) -> Article | None:
    """Returns the page's article, by id or else by URL. An expired one's page may still be read."""
    if article_id:
        number = catalogue.number_of.get(article_id)
    else:
        number = by_url.number_at(_spellings(url)) if url else None
    article = catalogue.articles.get(number or 0)
    is_public = article and article.published_at <= clock.now() and not article.withdrawn
    return article if is_public else None


def _spellings(url: str) -> list[str]:
    """Returns the ways in which an article's `url` may name this page, the closest first."""
    try:
        parts = urlsplit(without_tracking(url))
    except ValueError:
        return [url]
    bare_host, bare_path = parts.netloc.removeprefix("www."), parts.path.rstrip("/")
    hosts = (parts.netloc, bare_host, f"www.{bare_host}")
    sites = [f"{scheme}://{host}" for host, scheme in product(hosts, ("https", "http"))]
    paths = (parts.path, bare_path, f"{bare_path}/")
    query = parts.query and f"?{parts.query}"
    found = [site + path + query for site, path in product([*sites, ""], paths)]
    return list(dict.fromkeys([url, *found, *map(unquote, found)]))
