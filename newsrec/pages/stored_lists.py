"""Stores a personal list for each reader of the last day. It serves when ranking fails."""

from collections.abc import Iterator

from newsrec.base.parts import in_parts
from newsrec.engine import recommend
from newsrec.pages import readers
from newsrec.pages.batch_site import OfflineSite
from newsrec.storage import mongo, results
from newsrec.storage.log import erasures, events
from newsrec.storage.mongo import Document
from newsrec_core.query import Query
from newsrec_core.time import DAY

LENGTH = 20


def build(time: int) -> str:
    site = OfflineSite.as_of(time)
    reader_ids = events.readers_since(time - DAY)
    count = mongo.swap_in(results.STORED_LISTS, _lists(reader_ids, site))
    results.forget_readers(erasures.gone_since(reader_ids, time))
    return f"{count:,} readers have a stored list"


def _lists(reader_ids: list[str], site: OfflineSite) -> Iterator[Document]:
    for part in in_parts(reader_ids):
        for reader in readers.current(part, site.policy):
            slate, _ = recommend(Query(reader, site.time, limit=LENGTH), site.snapshot, site.policy)
            yield {"_id": reader.id, "articles": slate.articles}
