"""The recent articles, with each set of copies indexed once."""

from collections.abc import Iterable, Mapping
from typing import Any

from newsrec.text.document import Document
from newsrec.text.embedding_index import EmbeddingIndex
from newsrec.text.index.text_index import TextIndex
from newsrec.text.stories.given import given_story
from newsrec.text.stories.tracking import Stories


class Collection:
    """Articles indexed by copy set, so that a wire story's thousand copies are one neighbour."""

    def __init__(self) -> None:
        self.index = TextIndex()
        self._embeddings = EmbeddingIndex()
        self.documents: dict[int, Document] = {}
        self.members: dict[int, set[int]] = {}
        # By copy set: the member with the lowest number, whose text stands for them all.
        self.originals: dict[int, Document] = {}
        self.stories = Stories(self.index, self.originals)

    def put(self, documents: Iterable[Document]) -> set[int]:
        """Adds or replaces articles. Returns those whose neighbours or copies changed."""
        arriving = {document.number: document for document in documents}
        rewritten = [each for each in arriving.values() if self._is_rewritten(each)]
        touched = self._take_out(arriving)
        for number, document in arriving.items():
            self.documents[number] = document
            self.members.setdefault(document.copy_set, set()).add(number)
            touched.add(document.copy_set)
        changed = self._reindex(touched)
        for document in arriving.values():
            self.stories.put(document.copy_set, document.story)
        for document in rewritten:
            self.stories.review(document.copy_set)
        return changed

    def give_stories(self, articles: Iterable[Mapping[str, Any]]) -> None:
        """Notes the stories that these articles were given, so that others may join them.

        Put the articles in first. A set of copies goes by its original.
        """
        for fields in articles:
            document = self.documents.get(fields["number"])
            if document and document.terms and self.originals[document.copy_set] is document:
                self.stories.give(document.copy_set, given_story(fields))

    def remove(self, numbers: Iterable[int]) -> set[int]:
        """Removes any of these articles. Returns those whose neighbours or copies changed."""
        return self._reindex(self._take_out(numbers))

    def neighbours(self, number: int) -> Mapping[int, float]:
        """Returns the nearest articles, one of each other copy set, best first, scored 0 to 1."""
        own = self.documents[number].copy_set
        nearest = self._embeddings.mixed(own, self.index.graph.neighbours(own))
        return {self.originals[copy_set].number: score for copy_set, score in nearest.items()}

    def with_neighbour(self, copy_sets: set[int]) -> set[int]:
        """Returns the articles that have one of these sets as a neighbour."""
        by_wording = self.index.graph.with_neighbour(copy_sets)
        return self.members_of(by_wording | self._embeddings.graph.with_neighbour(copy_sets))

    def story(self, number: int) -> int:
        """Finds the article's story among those of the articles asked about or stored so far.

        A later article may show that story to be part of another. `stories` then has the change.
        """
        return self.stories.find(self.documents[number].copy_set)

    def members_of(self, copy_sets: Iterable[int]) -> set[int]:
        return {number for copy_set in copy_sets for number in self.members.get(copy_set, ())}

    def _is_rewritten(self, document: Document) -> bool:
        before = self.documents.get(document.number)
        return before is not None and not before.terms.same_as(document.terms)

    def _take_out(self, numbers: Iterable[int]) -> set[int]:
        touched = set()
        for number in numbers:
            if document := self.documents.pop(number, None):
                self.members[document.copy_set].remove(number)
                touched.add(document.copy_set)
        return touched

    def _reindex(self, copy_sets: set[int]) -> set[int]:
        emptied = {copy_set for copy_set in copy_sets if not self.members[copy_set]}
        for copy_set in emptied:
            del self.members[copy_set], self.originals[copy_set]
            self.stories.remove(copy_set)
        new_texts = {}
        for copy_set in copy_sets - emptied:
            before, now = self.originals.get(copy_set), self.documents[min(self.members[copy_set])]
            self.originals[copy_set] = now
            if before is None or not before.terms.same_as(now.terms):
                new_texts[copy_set] = now.terms
        changed = self.index.remove(emptied) | self.index.add(new_texts)
        return self.members_of(copy_sets | changed | self._reembed(emptied, new_texts))

    def _reembed(self, emptied: set[int], rewritten: Iterable[int]) -> set[int]:
        given = {copy_set: self.originals[copy_set].embedding for copy_set in rewritten}
        lost = self._embeddings.remove(emptied | given.keys())
        return lost | self._embeddings.add({n: e for n, e in given.items() if e is not None})
