"""Stores the portrait of every article, and of every recent reader."""

from collections.abc import Iterator

from newsrec.base.config import policy
from newsrec.base.parts import in_parts
from newsrec.files.columns import READERS
from newsrec.models import ReaderProfile
from newsrec.pages.portraits import article_portraits, reader_interests, whole_histories
from newsrec.storage import articles, mongo, results
from newsrec.storage.log import erasures, events
from newsrec.storage.mongo import Document
from newsrec_core.catalogue import Catalogue
from newsrec_core.time import DAY

_PROFILE = [column.name for column in READERS.columns if column.name != "email"]


def build(time: int) -> str:
    catalogue = articles.catalogue()
    drawn = (article_portraits(part, time) for part in in_parts(catalogue.articles.values()))
    mongo.swap_in(results.ARTICLE_PORTRAITS, (portrait for part in drawn for portrait in part))
    reader_ids = events.readers_since(time - policy().remembered_days * DAY)
    mongo.swap_in(results.READER_PORTRAITS, _reader_portraits(reader_ids, catalogue, time))
    results.forget_readers(erasures.gone_since(reader_ids, time))
    return f"{len(catalogue.articles):,} articles and {len(reader_ids):,} readers"


def _reader_portraits(ids: list[str], catalogue: Catalogue, time: int) -> Iterator[Document]:
    for part in in_parts(ids):
        stored = ReaderProfile.objects.filter(id__in=part).values(*_PROFILE)
        profiles = {profile.pop("id"): profile for profile in stored}
        for reader_id, acts in whole_histories(part):
            interests = reader_interests(acts, catalogue, time)
            yield {"_id": reader_id, "profile": profiles.get(reader_id, {}), **interests}
