"""Serves a reader's next page, and claims its articles so that they don't come again."""

import logging
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Literal, NamedTuple

import orjson
from redis import RedisError

from exposure.record import Exposure
from exposure.served import combined, with_page
from newsrec import engine
from newsrec.articles.cards import Card
from newsrec.base import clock
from newsrec.base.errors import StoreDown
from newsrec.base.metrics import DEGRADED_PAGES, metrics
from newsrec.pages import readers
from newsrec.pages.site_cache import SiteCache
from newsrec.policy.rule_cache import for_unknown_reader
from newsrec.policy.variants import Treatment
from newsrec.storage import deadlines, reader_states, results
from newsrec.storage.reader_states import State
from newsrec_core.arrays import numbers
from newsrec_core.circle import NO_CIRCLE, Circle
from newsrec_core.context import Context
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.slate import Pick, Reason, Slate
from ranking import filters
from recall.friends import FRIENDS

ATTEMPTS = 500  # each lost attempt means that another of this reader's requests got its page

logger = logging.getLogger(__name__)


class ClaimContention(Exception):
    """A request lost every attempt to claim a page, as so many for its reader overlap."""


@dataclass(frozen=True, slots=True)
class PageRequest:
    reader_id: str
    page: Literal["recommended", "hot"] = "recommended"
    # Makes the query from its reader, time and seed: `partial(Query, limit=5)`.
    query: Callable[..., Query] = Query
    surface: str | None = None
    peek: bool = False
    idempotency_key: str | None = None
    has_own_list: bool = False  # the caller has a list to show in an experiment's external arm
    by_token: bool = False


class Page(NamedTuple):
    request_id: str
    slate: Slate
    degraded: bool = False
    circle: Circle = NO_CIRCLE
    arms: Mapping[str, str] = {}  # by experiment
    external: bool = False  # it is empty, and the caller is to show its own list
    languages: tuple[str, ...] = ()  # those that the reader chose
    cards: Mapping[int, Card] = {}  # to show it by, which have the reader's variants
    reader: Reader | None = None  # as it was loaded, if its state was whole


def next_page(request: PageRequest, site_cache: SiteCache) -> Page:
    request_id = new_request_id(clock.now())
    given = site_cache.treatment(request.reader_id, request.has_own_list)
    try:
        page = _claimed(request, request_id, given, site_cache)
    except RedisError:
        query = _query(request, Reader(request.reader_id), request_id)
        slate = _slate(
            request, query, given._replace(policy=for_unknown_reader(given.policy, query.region))
        )
        if not request.peek:
            site_cache.unlogged.note(request.page, request.surface, slate.articles)
        cards = site_cache.cards_for(request.reader_id, slate.articles, remember=False)
        page = Page(request_id, slate, degraded=True, cards=cards)
    if page.degraded:
        metrics.count(DEGRADED_PAGES)
    return page._replace(arms=given.arms, external=given.external) if given.arms else page


def first_page(request: PageRequest, site_cache: SiteCache) -> tuple[Page, Exposure]:
    """Returns a new reader's page, and the exposure for `claim_first_page`. No store is touched."""
    request_id, given = new_request_id(clock.now()), site_cache.treatment(request.reader_id)
    query = _query(request, Reader(request.reader_id), request_id)
    slate = _slate(request, query, given)
    cards = site_cache.cards_for(request.reader_id, slate.articles, remember=False)
    page = Page(request_id, slate, arms=given.arms, cards=cards)
    site_cache.unlogged.note(request.page, request.surface, page.slate.articles)
    return page, _exposure(request, query, page, given, site_cache)


def claim_first_page(exposure: Exposure, site_cache: SiteCache) -> None:
    """Claims and logs a page from `first_page`, unless that has been done."""
    articles = [article for article, *_ in exposure.items]
    policy = site_cache.treatment(exposure.reader_id).policy
    servings = with_page(Reader(exposure.reader_id).served, articles, exposure.time, policy)
    for _ in range(ATTEMPTS):
        stored, _earlier = reader_states.load_for_page(exposure.reader_id, None)
        state = readers.rebuilt_if_possible(stored)
        if exposure.time in state.reader.served["time"]:
            return
        reader = replace(state.reader, served=combined(state.reader.served, servings, policy))
        if reader_states.claim(state._replace(reader=reader), exposure, None, b""):
            if not stored.stamp:
                readers.forget_if_gone(reader)
            return
    raise ClaimContention


def new_request_id(time: int) -> str:
    return f"{time:011x}{os.urandom(10).hex()}"


def _claimed(
    request: PageRequest, request_id: str, given: Treatment, site_cache: SiteCache
) -> Page:
    key = None
    if request.idempotency_key and not request.peek:
        key = f"{request.page}:{request.idempotency_key}"
    for _ in range(ATTEMPTS):
        stored, earlier = reader_states.load_for_page(request.reader_id, key)
        state = readers.rebuilt_if_possible(stored)
        query = _query(request, readers.with_sources(state.reader, given.policy), request_id)
        policy = given.policy if state.whole else for_unknown_reader(given.policy, query.region)
        if earlier:
            context = engine.context_for(query, given.snapshot, policy, request.page)
            return _with_cards(_repeated(earlier, context), request, site_cache)
        used = given if state.whole else given._replace(policy=policy)
        slate, languages = _slate(request, query, used), state.reader.profile.languages
        circle, whole = query.reader.circle, state.reader if state.whole else None
        page = Page(request_id, slate, not whole, circle, languages=languages, reader=whole)
        page = _with_cards(page, request, site_cache)
        if request.peek:
            return page
        reader = state.reader
        served = with_page(reader.served, page.slate.articles, query.time, policy)
        state = State(Reader(reader.id, reader.profile, reader.acts, served), *state[1:])
        exposure = _exposure(request, query, page, used, site_cache)
        if reader_states.claim(state, exposure, key, _kept(page) if key else b""):
            if not stored.stamp:
                readers.forget_if_gone(reader)
            return page
    raise ClaimContention


def _with_cards(page: Page, request: PageRequest, site_cache: SiteCache) -> Page:
    return page._replace(cards=site_cache.cards_for(request.reader_id, page.slate.articles))


def _query(request: PageRequest, reader: Reader, request_id: str) -> Query:
    return request.query(reader, clock.now(), int(request_id[-8:], 16), surface=request.surface)


def _slate(request: PageRequest, query: Query, given: Treatment) -> Slate:
    _, policy, snapshot, external = given
    if external:
        return Slate(())
    if request.page == "hot":
        return engine.hot_page(query, snapshot, policy)
    try:
        return engine.recommend(query, snapshot, policy)[0]
    except Exception:
        logger.exception("Ranking failed, so the stored list and the hot list serve")
    try:
        stored = deadlines.mongodb(results.stored_list, request.reader_id)
    except StoreDown:
        stored = []
    return engine.hot_page(query, snapshot, policy, stored)


def _exposure(
    request: PageRequest, query: Query, page: Page, given: Treatment, site_cache: SiteCache
) -> Exposure:
    return Exposure(
        request_id=page.request_id,
        reader_id=request.reader_id,
        time=query.time,
        page=request.page,
        surface=request.surface,
        device=query.device,
        region=query.region,
        restarted=page.slate.restarted,
        policy=given.version,
        arms=given.arms,
        items=site_cache.exposure_items(page.slate.picks, page.cards),
        by_token=request.by_token,
    )


def _kept(page: Page) -> bytes:
    picks = [(pick.article, *pick.reason) for pick in page.slate.picks]
    return orjson.dumps([page.request_id, page.slate.restarted, picks])


def _repeated(kept: bytes, context: Context) -> Page:
    """Returns the page that this request got before, less anything that may no longer be shown."""
    request_id, restarted, picks = orjson.loads(kept)
    articles = context.catalogue.known(numbers(article for article, *_ in picks))
    standing, _ = filters.sift(context, articles, (*filters.BARRED, filters.unrequested))
    again = (Pick(article, Reason(*reason)) for article, *reason in compress(picks, standing))
    circle, languages = context.query.reader.circle, context.query.reader.profile.languages
    true = (p for p in again if p.reason != FRIENDS.reason or p.article in circle.friends)
    return Page(request_id, Slate(tuple(true), restarted), circle=circle, languages=languages)
