"""Stores a personal list for each reader of the last day. It serves when ranking fails."""

from collections.abc import Iterator
from dataclasses import replace

from newsrec.engine import recommend
from newsrec.jobs.runs import Job
from newsrec.live import fold, readers
from newsrec.live.mirror import Mirror
from newsrec.rules.book import exclusions_only
from newsrec.storage import mongo, results
from newsrec.storage.log import erasures, events
from newsrec.storage.log.database import in_parts
from newsrec.storage.mongo import Document
from newsrec_core.query import Query
from newsrec_core.time import DAY

LENGTH = 20


def build(time: int) -> str:
    fold.settle()
    reader_ids = events.readers_since(time - DAY)
    count = mongo.swap_in(results.STORED_LISTS, _lists(reader_ids, time))
    results.forget_readers(erasures.gone_since(reader_ids, time))
    return f"{count:,} readers have a stored list"


def _lists(reader_ids: list[str], time: int) -> Iterator[Document]:
    mirror = Mirror().refreshed()
    # A trial teaches nothing until it is served, and the other rules act when the list is.
    policy = replace(exclusions_only(mirror.policy), fresh_share=0)
    for part in in_parts(reader_ids):
        for reader in readers.current(part):
            slate, _ = recommend(Query(reader, time, limit=LENGTH), mirror.snapshot, policy)
            yield {"_id": reader.id, "articles": slate.articles}


LISTS = Job("lists", build)
