"""A job that stores a document in MongoDB for each of its readers."""

from typing import ClassVar

from newsrec.scheduling.reader_work import ReaderWork
from newsrec.storage import mongo, results
from newsrec.storage.log import erasures
from newsrec.storage.mongo import Document


class ReaderDocuments(ReaderWork[list[Document]]):
    collection: ClassVar[str]

    def begin(self) -> None:
        mongo.begin_next(self.collection)

    def store(self, result: list[Document]) -> int:
        """Stores the documents, less those of readers who were erased while they were made."""
        count = mongo.add_to_next(self.collection, result)
        results.forget_readers(erasures.gone_since([each["_id"] for each in result], self.time))
        return count
