"""One request to the app, with what its view needs to know."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from typing import TypeVar

from django.conf import settings
from django.db import connection
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.functional import cached_property  # Python's holds a lock while it waits
from django.utils.translation import gettext
from redis import RedisError

from newsrec import engine
from newsrec.base import clock
from newsrec.base.errors import StoreDown
from newsrec.pages import readers
from newsrec.pages.site_cache import SiteCache
from newsrec.policy.rule_cache import for_unknown_reader
from newsrec.storage import deadlines, reader_states
from newsrec.storage.failures import store_failure
from newsrec.storage.reader_states import State
from newsrec.text.language.tags import base_languages
from newsrec.web.accept_language import asked_in
from newsrec.web.app.deferred import Deferred
from newsrec.web.app.history import History
from newsrec.web.app.records import ReaderRecords
from newsrec.web.app.refresh import Refresh
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.rendering import Renderer
from newsrec.web.app.visitor import Visitor
from newsrec.web.user_agents import device_of
from newsrec_core.catalogue import Catalogue
from newsrec_core.context import Context
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.rule import ListName

NOBODY = Reader("")
SURFACE = "app"
PAGE_SIZE = 12

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class AppVisit:
    request: HttpRequest
    visitor: Visitor
    site_cache: SiteCache
    now: int = field(default_factory=lambda: clock.now())
    deferred: Deferred = field(default_factory=Deferred)  # filled only for a new visitor
    renderer: Renderer = field(default_factory=Renderer.active)
    only_removes: bool = False

    @property
    def catalogue(self) -> Catalogue:
        return self.site_cache.snapshot.catalogue

    @property
    def device(self) -> str:
        return device_of(self.request)

    @cached_property
    def refresh(self) -> Refresh | None:
        return Refresh.of(self.request)

    @cached_property
    def asked_in(self) -> tuple[str, ...]:
        """The language that the visitor picked for the app, and then their browser's."""
        picked = self.request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
        return base_languages((picked, *asked_in(self.request)))

    @cached_property
    def reader(self) -> Reader:
        """The visitor's stored state. With profiling off, it is what was stored before."""
        if not (reader_id := self.visitor.reader_id):
            return NOBODY
        if self.visitor.is_new:
            return Reader(reader_id)
        try:
            state, _ = reader_states.load_for_page(reader_id, None)
        except RedisError:
            state = State(Reader(reader_id))
        if not state.whole:  # unlike a feed, a history or a download must not do with less
            [state] = deadlines.sql(readers.made_whole, [state])
        return state.reader

    def use_reader(self, loaded: Reader) -> None:
        """Takes the state that a page has loaded for `reader`, which saves a trip to Redis."""
        vars(self).setdefault("reader", loaded)

    @cached_property
    def history(self) -> History:
        return History(self.reader)

    @cached_property
    def records(self) -> ReaderRecords:
        if not (reader_id := self.visitor.reader_id) or self.visitor.is_new:
            return ReaderRecords()
        return self.visitor.records or ReaderRecords.of(reader_id)

    @cached_property
    def csrf_token(self) -> str:
        """The token for the page's forms. Asking for it gives the browser a cookie."""
        return get_token(self.request)

    @property
    def site_languages(self) -> list[str]:
        """The site's main languages, or none if there is only one."""
        languages = sorted(self.catalogue.main_languages())
        return languages if len(languages) > 1 else []

    @property
    def languages(self) -> frozenset[str]:
        """The languages that the visitor's lists keep to, if there are any others."""
        return self.context().eligibility.languages if self.site_languages else frozenset()

    def profiled_id(self) -> str:
        """Returns the reader's id, for a view that records something."""
        if not (self.visitor.profiling or self.only_removes):
            raise Refusal(HTTPStatus.FORBIDDEN, gettext("This needs the personal feed."))
        if not self.visitor.reader_id:  # a form came without the reader's cookie
            raise Refusal(HTTPStatus.FORBIDDEN)
        return self.visitor.reader_id

    def for_removal(self) -> "AppVisit":
        """Returns this visit for a change that only removes data, and so needs no profiling."""
        return replace(self, only_removes=True)

    def context(self, list_name: ListName = "related") -> Context:
        """Returns a context for filters and rules, anonymous if the visitor isn't profiled."""
        reader, given = NOBODY, self.site_cache.treatment(self.visitor.profiled_id or "")
        try:
            reader = self.reader if self.visitor.profiling else NOBODY
        except StoreDown:
            given = given._replace(policy=for_unknown_reader(given.policy, None))
        query = Query(reader, self.now, limit=PAGE_SIZE, surface=SURFACE, asked_in=self.asked_in)
        return engine.context_for(query, given.snapshot, given.policy, list_name)

    @cached_property
    def has_sql(self) -> bool:
        """Whether SQL answers in time. A page checks before optional queries, which would wait."""
        with suppress(StoreDown):
            return not self.visitor.is_unchecked and deadlines.sql(_is_connected)
        return False

    def with_sql(self, work: Callable[[], Result]) -> Result:
        """Does work that may write or ask any store, off the event loop, if SQL answers."""
        if not self.has_sql:
            raise StoreDown("The SQL database", "it doesn't answer")
        return deadlines.off_the_loop(work)


def _is_connected() -> bool:
    connection.ensure_connection()
    return connection.is_usable()


@contextmanager
def skip_on_outage() -> Iterator[None]:
    """Skips the rest of an optional part of a page, with a warning, if a store is out of reach."""
    try:
        yield
    except Exception as error:
        if not (failure := store_failure(error)):
            raise
        logger.warning("%s", failure)
