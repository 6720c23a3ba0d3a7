"""Judges by their words and times whether a piece belongs to a story, and two stories are one."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import sqrt
from typing import NamedTuple, TypeAlias

import numpy as np

from newsrec.text.document import Document
from newsrec.text.index.frequencies import MIN_RARITY
from newsrec.text.index.text_index import TextIndex
from newsrec_core.time import DAY

Pieces: TypeAlias = Sequence[Document]

# A text of so many words is judged half as a long one, and half as a short one.
_MIDDLING_WORDS = 300
# The likeness that a piece needs to join a story. A short text matches others by chance, so its
# threshold also has a share of its cosine with the fifth nearest story, which is hardly its own.
_THRESHOLD = 0.215
_RIVAL_SHARE, _RIVAL_PLACE = 0.4, 5
# What all articles share is measured on so many, and on a few that share nothing, since most of a
# small collection may be one story.
_STRANGERS, _PRIOR_STRANGERS = 32, 8
_MOST_USUAL = 0.5  # so that a collection of one text, over and over, still has a scale
# A story has several strands, so this much of the cosine with its nearest piece will also do.
_NEAREST_SHARE = 0.75
# A wrong merge costs more than one wrong piece. So two stories must be so many thresholds alike,
# or one piece must be so many like each.
_TO_MERGE, _TO_LINK = 1.2, 1.5
# Likeness falls with the root of the time between, and after such a silence none is left.
_LONGEST_SILENCE = 365 * DAY
_MOST_MATCHES = 4


class NearStory(NamedTuple):
    """A story that some of a piece's neighbours are in."""

    pieces: Pieces  # those to compare it by
    neighbours: list[int]


class StoryMatch:
    """One piece's comparison with the stories near it, against a threshold of its own."""

    def __init__(self, index: TextIndex, piece: Document, near: Mapping[int, NearStory]) -> None:
        self._index, self._piece, self._near = index, piece, near
        self._shortness = _MIDDLING_WORDS / (_MIDDLING_WORDS + len(piece.terms.words))
        self._usual = _usual_cosine(index, piece.copy_set)
        self._means = {story: self._mean([piece], each.pieces) for story, each in near.items()}
        ranked = sorted(self._means.values(), reverse=True)
        rival = max(0, ranked[_RIVAL_PLACE - 1]) if len(ranked) >= _RIVAL_PLACE else 0
        self._threshold = _THRESHOLD + self._shortness * _RIVAL_SHARE * rival

    def likeliest(self) -> dict[int, float]:
        """Returns the few stories that the piece is most like, best first, in thresholds."""
        scores = {story: self._score(story) for story in self._near}
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_MATCHES]
        return {story: scores[story] for story in best}

    def are_one(self, own: Pieces, other: int, score: float) -> bool:
        """Returns whether the piece's story is one with another, which has that score."""
        rest = [each for each in own if each is not self._piece]
        if not rest:
            return score >= 1
        if score >= _TO_LINK and self._likeness([self._piece], rest) >= 1:
            return True
        theirs = self._near[other].pieces
        return self._likeness(own, theirs) >= (_TO_MERGE if len(theirs) > 1 else 1)

    def shares_a_word(self, story: int) -> bool:
        """Returns whether a story has any of the piece's words, other than the commonest.

        Two short headlines can be alike by their punctuation and their words' endings alone.
        """
        terms = self._piece.terms
        own = terms.words[self._index.frequencies.rarity(terms.words, terms.language) > MIN_RARITY]
        return any(np.isin(own, each.terms.words).any() for each in self._near[story].pieces)

    def is_unlike(self, pieces: Pieces) -> bool:
        """Returns whether the piece is far from every one of these, however long ago they came."""
        return self._nearest([each.copy_set for each in pieces]) < self._threshold / 2

    def _score(self, story: int) -> float:
        pieces, neighbours = self._near[story]
        by_nearest = _NEAREST_SHARE * self._nearest(neighbours) / self._threshold
        score = by_nearest * _left_after_silence([self._piece], pieces)
        # Comparing a story's pieces with one another is costly, and can raise it only so far.
        if self._means[story] * len(pieces) ** (self._shortness / 2) >= self._threshold:
            score = max(score, self._likeness([self._piece], pieces))
        return score

    def _likeness(self, ours: Pieces, theirs: Pieces) -> float:
        """Returns how alike two groups of pieces are, in thresholds.

        For long texts that is their mean cosine. Two headlines on one story share few words, so
        short texts go by the cosine between the groups' summed words, which grows with a story.
        """
        norms = self._norm(ours) * self._norm(theirs)
        cosine: float = self._mean(ours, theirs) / norms**self._shortness
        return cosine * _left_after_silence(ours, theirs) / self._threshold

    def _norm(self, pieces: Pieces) -> float:
        """Returns the length of the pieces' average, which is least if they share nothing."""
        return sqrt(max(self._mean(pieces, pieces), 1 / len(pieces))) if len(pieces) > 1 else 1

    def _mean(self, ours: Pieces, theirs: Pieces) -> float:
        others = [each.copy_set for each in theirs]
        total = sum(self._index.cosines(each.copy_set, others).sum() for each in ours)
        return self._above_usual(float(total) / len(ours) / len(theirs))

    def _nearest(self, others: list[int]) -> float:
        return self._above_usual(float(self._index.cosines(self._piece.copy_set, others).max()))

    def _above_usual(self, cosine: float) -> float:
        """Returns a cosine on a scale from 0, for strangers, to 1."""
        return (cosine - self._usual) / (1 - self._usual)


def _usual_cosine(index: TextIndex, piece: int) -> float:
    """Returns the piece's median cosine with articles from all over the index."""
    size = len(index.graph.row_of)
    sample = index.graph.numbers[: size : max(1, size // _STRANGERS)].tolist()
    cosines = index.cosines(piece, [number for number in sample if number not in (0, piece)])
    return min(float(np.median([*cosines, *[0] * _PRIOR_STRANGERS])), _MOST_USUAL)


def _left_after_silence(ours: Pieces, theirs: Pieces) -> float:
    silence = min(abs(a.published_at - b.published_at) for a, b in product(ours, theirs))
    return max(0, 1 - sqrt(silence / _LONGEST_SILENCE))
