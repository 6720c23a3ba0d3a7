"""Keeps track of which pieces make up each story, as pieces arrive and stories merge."""

from bisect import bisect, insort
from collections.abc import Mapping
from typing import NamedTuple

from newsrec.text.document import Document
from newsrec.text.index.text_index import TextIndex
from newsrec.text.stories.matching import NearStory, StoryMatch

# A story is compared by so many of its pieces, the nearest in time. That bounds the work, and
# lets a long story move on from how it began.
_COMPARED = 12


class Move(NamedTuple):
    """A change that stored articles must follow: a story's pieces are now in another."""

    source: int
    target: int
    copy_set: int | None = None  # if only this one moved


class Stories:
    """The stories of the indexed pieces. A piece is a set of copies, and has that set's number.

    A story that was found has the number of one of its pieces. One that a publisher or an editor
    gave keeps its number, may take in found ones, and never merges with another given one.
    """

    def __init__(self, index: TextIndex, originals: Mapping[int, Document]) -> None:
        self._index, self._originals = index, originals
        self.story_of: dict[int, int] = {}
        self._pieces: dict[int, list[tuple[int, int]]] = {}  # each one's time and number, in order
        self._times: dict[int, int] = {}
        self._given_pieces: set[int] = set()
        self._editors_stories: set[int] = set()  # a publisher's are known by their sign
        self.moves: list[Move] = []  # in order; whoever stores them clears the list

    def put(self, piece: int, stored: int | None) -> None:
        """Notes a new or changed piece. It stays in its story, or else goes in the stored one."""
        if story := self._take_out(piece) or stored:
            self._add(piece, story)

    def restore(self, stored: Mapping[int, int]) -> None:
        """Puts pieces in the stories that another process has found for them."""
        for piece in stored.keys() - self._given_pieces:
            self._take_out(piece)
            self._add(piece, stored[piece])

    def remove(self, piece: int) -> None:
        self._take_out(piece)
        self._given_pieces.discard(piece)

    def give(self, piece: int, story: int) -> None:
        """Puts a piece in the story that a publisher or an editor gave it. 0 takes that back."""
        if story:
            self._given_pieces.add(piece)
            if story > 0:
                self._editors_stories.add(story)
            self._move(piece, story)
        elif piece in self._given_pieces:
            self._given_pieces.remove(piece)
            self._leave(piece)

    def review(self, piece: int) -> None:
        """Takes a rewritten piece out of its story, if it is now about something else."""
        if piece in self.story_of and piece not in self._given_pieces:
            compared = self._compared(self.story_of[piece], piece)
            others = [each for each in compared if each.copy_set != piece]
            if others and StoryMatch(self._index, self._originals[piece], {}).is_unlike(others):
                self._leave(piece)

    def find(self, piece: int) -> int:
        """Returns the piece's story, having merged it with any of its neighbours' that match."""
        if piece not in self.story_of:
            self._add(piece, piece)
        own = self.story_of[piece]
        match = StoryMatch(self._index, self._originals[piece], self._near(piece))
        for other, score in match.likeliest().items():
            if self._is_given(own) and self._is_given(other):
                continue
            alike = match.are_one(self._compared(own, piece), other, score)
            if alike and match.shares_a_word(other):
                own = self._merge(own, other)
        return own

    def _near(self, piece: int) -> dict[int, NearStory]:
        """Returns the other stories that the piece's neighbours are in."""
        near: dict[int, NearStory] = {}
        for neighbour in self._index.graph.neighbours(piece):
            if (story := self.story_of.get(neighbour)) and story != self.story_of[piece]:
                if story not in near:
                    near[story] = NearStory(self._compared(story, piece), [])
                near[story].neighbours.append(neighbour)
        return near

    def _compared(self, story: int, piece: int) -> list[Document]:
        pieces = self._pieces[story]
        place = bisect(pieces, (self._times[piece], piece))
        start = max(0, min(place - _COMPARED // 2, len(pieces) - _COMPARED))
        return [self._originals[each] for _, each in pieces[start : start + _COMPARED]]

    def _is_given(self, story: int) -> bool:
        return story < 0 or story in self._editors_stories

    def _merge(self, *stories: int) -> int:
        """Merges two stories, and returns the one that stays: a given, larger or earlier one."""
        kept, merged = sorted(
            stories,
            key=lambda s: (not self._is_given(s), -len(self._pieces[s]), self._pieces[s][0]),
        )
        self._renumber(merged, kept)
        return kept

    def _renumber(self, source: int, target: int) -> None:
        for _, piece in self._pieces.pop(source):
            self._add(piece, target)
        self.moves.append(Move(source, target))

    def _leave(self, piece: int) -> None:
        """Gives a piece a story of its own. One that has its number takes another piece's."""
        rest = [each for _, each in self._pieces.get(piece, ()) if each != piece]
        if rest and not self._is_given(piece):
            self._renumber(piece, rest[0])
        self._move(piece, piece)

    def _move(self, piece: int, story: int) -> None:
        if (source := self._take_out(piece)) and source != story:
            self.moves.append(Move(source, story, piece))
        self._add(piece, story)

    def _add(self, piece: int, story: int) -> None:
        self.story_of[piece], self._times[piece] = story, self._originals[piece].published_at
        insort(self._pieces.setdefault(story, []), (self._times[piece], piece))

    def _take_out(self, piece: int) -> int | None:
        """Takes a piece out of its story, and returns the story if it had one."""
        if story := self.story_of.pop(piece, None):
            self._pieces[story].remove((self._times.pop(piece), piece))
            if not self._pieces[story]:
                del self._pieces[story]
        return story
