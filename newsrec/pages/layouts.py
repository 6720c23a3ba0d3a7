"""Serves a layout. It is logged as one exposure, and uses no article up."""

import logging
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from redis import RedisError

from exposure.record import LAYOUT, Exposure, LoggedModule
from newsrec import engine
from newsrec.articles.cards import Card
from newsrec.base import clock
from newsrec.base.metrics import DEGRADED_PAGES, metrics
from newsrec.engine import Module
from newsrec.pages import readers
from newsrec.pages.serving import new_request_id
from newsrec.pages.site_cache import SiteCache
from newsrec.policy.rule_cache import for_unknown_reader
from newsrec.policy.variants import Treatment
from newsrec.storage import exposure_queue, reader_states, related_lists
from newsrec_core.circle import Circle
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.slate import Slate

MOST_MODULES = 20
MOST_ARTICLES = 200  # in all; a position must fit a byte

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class LayoutRequest:
    reader_id: str  # empty for a visitor who is nobody in particular, and so isn't logged
    modules: Sequence[Module]
    # Makes the query that all the modules share, from its reader, time and seed.
    query: Callable[..., Query] = Query
    peek: bool = False


class Layout(NamedTuple):
    request_id: str
    modules: Sequence[Module]  # as they were filled: the hot list stands in if ranking fails
    slates: list[Slate]  # by module
    degraded: bool
    is_logged: bool
    circle: Circle
    arms: Mapping[str, str]  # by experiment
    languages: tuple[str, ...]  # those that the reader chose
    cards: Mapping[int, Card]  # to show it by, which have the reader's variants


def serve(request: LayoutRequest, site_cache: SiteCache) -> Layout:
    given, modules, now = site_cache.treatment(request.reader_id), request.modules, clock.now()
    try:
        modules = [_with_stored_list(module) for module in modules]
        reader, degraded = _reader(request.reader_id, given)
    except RedisError:
        reader, degraded = Reader(request.reader_id), True
    # The seed decides which new articles are tried out, so it outlasts a reload.
    query = request.query(reader, now, zlib.crc32(reader.id.encode()))
    if degraded:
        metrics.count(DEGRADED_PAGES)
        given = given._replace(policy=for_unknown_reader(given.policy, query.region))
    modules, slates = _filled(modules, query, given)
    cards = site_cache.cards_for(reader.id, (p.article for slate in slates for p in slate.picks))
    theirs = reader.circle, given.arms, reader.profile.languages, cards
    page = Layout(new_request_id(now), modules, slates, degraded, False, *theirs)
    if request.peek:
        return page
    if reader.id:
        with suppress(RedisError):  # the page is worth more than its record
            exposure_queue.add(_exposure(page, query, given, site_cache))
            return page._replace(is_logged=True)
    for module, slate in zip(modules, slates, strict=True):
        site_cache.unlogged.note(module.list_name, _surface_of(module, query), slate.articles)
    return page


def _with_stored_list(module: Module) -> Module:
    if module.article is None:
        return module
    return replace(module, related=related_lists.load(module.article.number))


def _reader(reader_id: str, given: Treatment) -> tuple[Reader, bool]:
    """Returns a reader, and whether part of their state may be missing."""
    if not reader_id:
        return Reader(""), False
    stored, _ = reader_states.load_for_page(reader_id, None)
    state = readers.rebuilt_if_possible(stored)
    if state.whole and not stored.whole:  # or each of their layouts would ask SQL again
        reader_states.save([state])
        readers.forget_if_gone(state.reader)
    return readers.with_sources(state.reader, given.policy), not state.whole


def _filled(
    modules: Sequence[Module], query: Query, given: Treatment
) -> tuple[Sequence[Module], list[Slate]]:
    try:
        return modules, engine.layout(modules, query, given.snapshot, given.policy)
    except Exception:
        logger.exception("Ranking failed, so the hot list serves")
    plain = [replace(m, list_name="hot") if m.list_name == "recommended" else m for m in modules]
    return plain, engine.layout(plain, query, given.snapshot, given.policy)


def _surface_of(module: Module, query: Query) -> str | None:
    surface: str | None = module.options.get("surface", query.surface)
    return surface


def _as_logged(module: Module, slate: Slate, query: Query) -> LoggedModule:
    is_editors = module.options.get("among") is not None
    return module.name, module.list_name, _surface_of(module, query), len(slate.picks), is_editors


def _exposure(page: Layout, query: Query, given: Treatment, site_cache: SiteCache) -> Exposure:
    picks = (pick for slate in page.slates for pick in slate.picks)
    return Exposure(
        request_id=page.request_id,
        reader_id=query.reader.id,
        time=query.time,
        page=LAYOUT,
        surface=query.surface,
        device=query.device,
        region=query.region,
        restarted=False,
        policy=given.version,
        arms=given.arms,
        items=site_cache.exposure_items(picks, page.cards),
        modules=[_as_logged(*each, query) for each in zip(page.modules, page.slates, strict=True)],
    )
