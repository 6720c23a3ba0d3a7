"""Chooses a widget's articles. Only a visitor who has consented has a reader, and is logged."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from newsrec import engine
from newsrec.base import clock
from newsrec.pages.mirror import Mirror
from newsrec.pages.serving import PageRequest, next_page
from newsrec.related import related_pages
from newsrec_core.article import Article
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.slate import Slate

ListName = Literal["recommended", "hot", "related"]

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Wish:
    list_name: ListName
    reader_id: str | None
    beside: Article | None  # the article whose page the widget is on
    query: Callable[..., Query]  # from a reader and a time, as `partial(Query, limit=4)`
    surface: str


class Picks(NamedTuple):
    list_name: ListName
    slate: Slate
    request_id: str | None = None  # if they were logged as served


def choose(asked: Wish, mirror: Mirror) -> Picks:
    picks = _chosen(asked, mirror)
    if picks.request_id is None:
        mirror.unlogged.note(picks.list_name, asked.surface, picks.slate.articles)
    return picks


def _chosen(asked: Wish, mirror: Mirror) -> Picks:
    """Returns the list asked for. The hot list replaces the related one if there is no article."""
    if asked.list_name == "related" and asked.beside:
        return _related(asked, asked.beside, mirror)
    name: Literal["recommended", "hot"] = "hot" if asked.list_name == "related" else asked.list_name
    if asked.reader_id:
        page = next_page(PageRequest(asked.reader_id, name, asked.query, asked.surface), mirror)
        return Picks(name, page.slate, None if page.degraded else page.request_id)
    query = asked.query(Reader(""), clock.now(), surface=asked.surface)
    if name == "recommended":
        try:
            return Picks(name, engine.recommend(query, mirror.snapshot, mirror.policy)[0])
        except Exception:
            logger.exception("Ranking failed, so the hot list serves")
    return Picks("hot", engine.hot_page(query, mirror.snapshot, mirror.policy))


def _related(asked: Wish, article: Article, mirror: Mirror) -> Picks:
    page = related_pages.look(
        article, asked.reader_id, partial(asked.query, surface=asked.surface), mirror
    )
    if not asked.reader_id or page.degraded:
        return Picks("related", page.slate)
    return Picks("related", page.slate, related_pages.log_as_served(page, mirror))
