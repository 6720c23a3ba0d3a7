"""Finds the article that a publisher's page shows."""

from newsrec.articles import by_url
from newsrec.articles.links import comparable, site_of
from newsrec.base import clock
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue


def article_on(catalogue: Catalogue, article_id: str | None, url: str | None) -> Article | None:
    """Returns the page's article, by id or else by URL. An expired one's page may still be read."""
    number = catalogue.number_of.get(article_id or "")
    if number is None and url and (form := comparable(url)):
        # An article's `url` may be a path alone.
        number = by_url.number_at([form, form.removeprefix(site_of(url))])
    article = catalogue.articles.get(number or 0)
    is_public = article and article.published_at <= clock.now() and not article.withdrawn
    return article if is_public else None
