"""Finds the article that a hit's page is."""

from collections import defaultdict
from collections.abc import Iterable

from newsrec.articles.links import canonical, site_of


class UrlIndex:
    def __init__(self, urls: Iterable[tuple[str, str]]) -> None:
        """Indexes pairs of an article's id and URL. Of several at one URL, the last counts."""
        self._by_path: dict[str, dict[str, str]] = defaultdict(dict)
        self._sites: set[str] = set()
        for article_id, url in urls:
            site, path = _parted(url)
            self._by_path[path][site] = article_id
            self._sites.add(site)

    def article_at(self, page: str) -> str | None:
        """Returns the id of the article at a hit's page, or None.

        A query that no article has, as for a second page of comments, is ignored. So is a host that
        none has, such as a mobile site's, if only one site has that path.
        """
        site, path = _parted(page)
        by_site = self._by_path.get(path) or self._by_path.get(path.partition("?")[0]) or {}
        if site and site in self._sites:
            return by_site.get(site)
        return next(iter(by_site.values())) if len(by_site) == 1 else None


def without_tracking(page: str) -> str:
    return "".join(_parted(page))


def _parted(page: str) -> tuple[str, str]:
    """Splits a page's URL into its site, which may be empty, and its path with the query."""
    if not page.startswith("/") and "://" not in page:
        page = f"//{page}" if "." in page.partition("/")[0] and "/" in page else f"/{page}"
    try:
        site = site_of(page)
        return site, canonical(page).removeprefix(site)
    except ValueError:
        return "", page
