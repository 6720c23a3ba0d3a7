"""Stores the portrait of every article, and of every recent reader."""

from functools import cached_property

from newsrec.base.config import policy
from newsrec.base.parts import in_parts
from newsrec.files.columns import READERS
from newsrec.models import ReaderProfile
from newsrec.pages.portraits import article_portraits, reader_interests, whole_histories
from newsrec.pages.reader_documents import ReaderDocuments
from newsrec.storage import articles, mongo, results
from newsrec.storage.log import events
from newsrec.storage.mongo import Document
from newsrec_core.catalogue import Catalogue
from newsrec_core.time import DAY

_PROFILE = [column.name for column in READERS.columns if column.name != "email"]


class StoredPortraits(ReaderDocuments):
    collection = results.READER_PORTRAITS

    @property
    def part_size(self) -> int:
        return 5000

    def reader_ids(self) -> list[str]:
        return events.readers_since(self.time - policy().remembered_days * DAY)

    def meanwhile(self) -> None:
        mongo.begin_next(results.ARTICLE_PORTRAITS)
        for part in in_parts(self._catalogue.articles.values()):
            mongo.add_to_next(results.ARTICLE_PORTRAITS, article_portraits(part, self.time))

    def results(self, reader_ids: list[str]) -> list[Document]:
        stored = ReaderProfile.objects.filter(id__in=reader_ids).values(*_PROFILE)
        profiles = {profile.pop("id"): profile for profile in stored}
        return [
            {"_id": reader_id, "profile": profiles.get(reader_id, {})}
            | reader_interests(acts, self._catalogue, self.time)
            for reader_id, acts in whole_histories(reader_ids)
        ]

    def swap_in(self, readers: int, stored: int) -> str:
        mongo.swap_in_next(results.ARTICLE_PORTRAITS)
        mongo.swap_in_next(self.collection)
        return f"{len(self._catalogue.articles):,} articles and {readers:,} readers"

    @cached_property
    def _catalogue(self) -> Catalogue:
        return articles.catalogue()
