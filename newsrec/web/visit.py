"""One request to the app, with what its view needs to know."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from http import HTTPStatus

from django.http import HttpRequest
from django.utils.translation import gettext
from redis import RedisError

from newsrec import clock, engine
from newsrec.live import readers
from newsrec.live.mirror import Mirror
from newsrec.runtime.reachability import store_failure
from newsrec.storage.reader_states import State
from newsrec.web.history import History
from newsrec.web.refusals import Refusal
from newsrec.web.visitor import Visitor
from newsrec_core.catalogue import Catalogue
from newsrec_core.context import Context
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.rule import ListName

NOBODY = Reader("")
SURFACE = "app"
PAGE_SIZE = 12

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    visitor: Visitor
    mirror: Mirror
    now: int = field(default_factory=lambda: clock.now())

    @property
    def catalogue(self) -> Catalogue:
        return self.mirror.snapshot.catalogue

    @property
    def device(self) -> str:
        return "mobile" if "Mobi" in self.request.headers.get("User-Agent", "") else "desktop"

    @cached_property
    def reader(self) -> Reader:
        """What is stored of the visitor. With profiling off, that is what was stored before."""
        if not (reader_id := self.visitor.reader_id):
            return NOBODY
        try:
            return readers.current([reader_id])[0]
        except RedisError:
            return readers.made_whole([State(Reader(reader_id))])[0].reader

    @cached_property
    def history(self) -> History:
        return History.of(self.reader)

    def profiled_id(self) -> str:
        """For a view that records something."""
        if not self.visitor.profiled_id:
            raise Refusal(HTTPStatus.FORBIDDEN, gettext("This needs the personal feed."))
        return self.visitor.profiled_id

    def context(self, list_name: ListName = "related") -> Context:
        """For filters and rules. They know nothing of a visitor who isn't profiled."""
        reader = self.reader if self.visitor.profiling else NOBODY
        query = Query(reader, self.now, limit=PAGE_SIZE, surface=SURFACE)
        given = self.mirror.treatment(reader.id)
        return engine.context_for(query, given.snapshot, given.policy, list_name)


@contextmanager
def dispensable() -> Iterator[None]:
    """For a part of a page that it can do without, when a store is out of reach."""
    try:
        yield
    except Exception as error:
        if not (failure := store_failure(error)):
            raise
        logger.warning("%s", failure)
