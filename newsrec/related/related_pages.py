"""Serves an article's related list."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from redis import RedisError

from exposure.record import Exposure
from newsrec import engine
from newsrec.articles.cards import Card
from newsrec.base import clock
from newsrec.pages import readers
from newsrec.pages.serving import new_request_id
from newsrec.pages.site_cache import SiteCache
from newsrec.policy.rule_cache import for_unknown_reader
from newsrec.policy.variants import Treatment
from newsrec.storage import exposure_queue, reader_states, related_lists
from newsrec_core.arrays import numbers
from newsrec_core.article import Article
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.slate import Slate


class RelatedPage(NamedTuple):
    query: Query
    slate: Slate
    degraded: bool
    given: Treatment
    cards: Mapping[int, Card]  # to show it by, which have the reader's variants


def look(
    article: Article,
    reader_id: str | None,
    query: Callable[[Reader, int], Query],
    site_cache: SiteCache,
    is_new: bool = False,
) -> RelatedPage:
    """Returns a related list, less what the reader has read or disliked. It is not logged."""
    try:
        stored = related_lists.load(article.number)
        reader, degraded = Reader(reader_id or ""), False
        if reader_id and not is_new:
            reader, degraded = _reader(reader_id)
    except RedisError:
        stored, degraded, reader = numbers(), True, Reader("")
    asked = query(reader, clock.now())
    given = site_cache.treatment(reader_id or "")
    policy = for_unknown_reader(given.policy, asked.region) if degraded else given.policy
    context = engine.context_for(asked, given.snapshot, policy, "related")
    slate = Slate(engine.related_to(article, stored, context))
    cards = site_cache.cards_for(reader_id or "", slate.articles, remember=not is_new)
    return RelatedPage(asked, slate, degraded, given, cards)


def _reader(reader_id: str) -> tuple[Reader, bool]:
    """Returns a reader, and whether part of their state may be missing."""
    state = readers.rebuilt_if_possible(reader_states.load_for_page(reader_id, None)[0])
    return state.reader, not state.whole


def log_as_served(page: RelatedPage, site_cache: SiteCache) -> str:
    """Logs a related list, and returns its request id. Nothing is claimed, so it may repeat."""
    exposure = exposure_of(page, site_cache)
    with suppress(RedisError):  # the list is worth more than its record
        exposure_queue.add(exposure)
    return exposure.request_id


def exposure_of(page: RelatedPage, site_cache: SiteCache) -> Exposure:
    query = page.query
    return Exposure(
        request_id=new_request_id(query.time),
        reader_id=query.reader.id,
        time=query.time,
        page="related",
        surface=query.surface,
        device=query.device,
        region=query.region,
        restarted=False,
        policy=f"{page.given.policy.version}/0",
        arms=page.given.arms,
        items=site_cache.exposure_items(page.slate.picks, page.cards),
    )
