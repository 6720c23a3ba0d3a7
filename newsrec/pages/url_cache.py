"""The URL cache: a process's copy of which articles are at each canonical URL."""

from collections.abc import Collection, Iterable

from newsrec.articles.by_url import MOST_AT_A_URL
from newsrec.articles.editions import may_see
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue


class UrlCache:
    def __init__(self) -> None:
        self._url_of: dict[int, str] = {}
        self._numbers_at: dict[str, list[int]] = {}

    def put(self, number: int, url: str | None) -> None:
        if (earlier := self._url_of.get(number)) == url:
            return
        if earlier is not None:
            del self._url_of[number]
            self._numbers_at[earlier].remove(number)
            if not self._numbers_at[earlier]:
                del self._numbers_at[earlier]
        if url is not None:
            self._url_of[number] = url
            self._numbers_at.setdefault(url, []).append(number)

    def article_at(
        self, urls: Iterable[str], catalogue: Catalogue, bound: Collection[str]
    ) -> Article | None:
        """Returns the newest standing article at the first of these canonical URLs with any."""
        for url in urls:
            if len(numbers := self._numbers_at.get(url, ())) > MOST_AT_A_URL:
                continue
            known = filter(None, map(catalogue.articles.get, numbers))
            if found := [a for a in known if not a.withdrawn and may_see(bound, a.editions)]:
                return max(found, key=lambda article: article.published_at)
        return None
