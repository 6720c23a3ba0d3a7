"""Stores a personal list for each reader of the last day. It serves when ranking fails."""

from functools import cached_property

from newsrec.engine import recommend
from newsrec.pages import readers, stream
from newsrec.pages.batch_site import OfflineSite
from newsrec.pages.reader_documents import ReaderDocuments
from newsrec.storage import mongo, results
from newsrec.storage.log import events
from newsrec.storage.mongo import Document
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.time import DAY

LENGTH = 20


class StoredLists(ReaderDocuments):
    collection = results.STORED_LISTS

    def reader_ids(self) -> list[str]:
        stream.settle()
        return events.readers_since(self.time - DAY)

    def results(self, reader_ids: list[str]) -> list[Document]:
        return [self._list(reader) for reader in readers.current(reader_ids, self._site.policy)]

    def swap_in(self, readers: int, stored: int) -> str:
        mongo.swap_in_next(self.collection)
        return f"{stored:,} readers have a stored list"

    @cached_property
    def _site(self) -> OfflineSite:
        return OfflineSite.as_of(self.time)

    def _list(self, reader: Reader) -> Document:
        query = Query(reader, self.time, limit=LENGTH)
        slate, _ = recommend(query, self._site.snapshot, self._site.policy)
        return {"_id": reader.id, "articles": slate.articles}
