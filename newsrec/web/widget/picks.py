"""Chooses a widget's articles. Only a visitor who has consented has a reader, and is logged."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from newsrec import engine
from newsrec.base import clock
from newsrec.pages.serving import PageRequest, next_page
from newsrec.pages.site_cache import SiteCache
from newsrec.related import related_pages
from newsrec_core.article import Article
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.slate import Slate

ListName = Literal["recommended", "hot", "related"]

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class PicksRequest:
    list_name: ListName
    reader_id: str | None
    host_article: Article | None  # the article whose page the widget is on
    query: Callable[..., Query]  # from a reader and a time, as `partial(Query, limit=4)`
    surface: str


class WidgetPicks(NamedTuple):
    list_name: ListName
    slate: Slate
    request_id: str | None = None  # if they were logged as served


def choose(asked: PicksRequest, site_cache: SiteCache) -> WidgetPicks:
    picks = _chosen(asked, site_cache)
    if picks.request_id is None:
        site_cache.unlogged.note(picks.list_name, asked.surface, picks.slate.articles)
    return picks


def _chosen(asked: PicksRequest, site_cache: SiteCache) -> WidgetPicks:
    """Returns the list asked for. The hot list replaces the related one if there is no article."""
    if asked.list_name == "related" and asked.host_article:
        return _related(asked, asked.host_article, site_cache)
    name: Literal["recommended", "hot"] = "hot" if asked.list_name == "related" else asked.list_name
    if asked.reader_id:
        page = next_page(PageRequest(asked.reader_id, name, asked.query, asked.surface), site_cache)
        return WidgetPicks(name, page.slate, None if page.degraded else page.request_id)
    query = asked.query(Reader(""), clock.now(), surface=asked.surface)
    if name == "recommended":
        try:
            return WidgetPicks(
                name, engine.recommend(query, site_cache.snapshot, site_cache.policy)[0]
            )
        except Exception:
            logger.exception("Ranking failed, so the hot list serves")
    return WidgetPicks("hot", engine.hot_page(query, site_cache.snapshot, site_cache.policy))


def _related(asked: PicksRequest, article: Article, site_cache: SiteCache) -> WidgetPicks:
    page = related_pages.look(
        article, asked.reader_id, partial(asked.query, surface=asked.surface), site_cache
    )
    if not asked.reader_id or page.degraded:
        return WidgetPicks("related", page.slate)
    return WidgetPicks("related", page.slate, related_pages.log_as_served(page, site_cache))
