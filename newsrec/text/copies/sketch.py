"""A small summary of one article's wording, by which its copies are found.

Sketches and keys are stored, so a change to how they are made means making them all again.
"""

from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from newsrec.text.copies.facts import Facts, are_other_news, facts_of
from newsrec.text.language.detection import detect
from newsrec.text.language.folding import fold, normalise
from newsrec.text.language.hashing import hash_words, scramble
from newsrec.text.language.words import clauses, words

_SHINGLE_WORDS = 3
_DIGEST_BYTES = 8
_SAMPLE_SIZE = 128
# Below this, a few changed words may be all of the news, so only identical texts are copies.
_MIN_SHINGLES = 30
# Two texts that share 70% of their shingles have a band in common 99.9% of the time.
_BANDS, _BAND_ROWS = 16, 3
_BAND_SEEDS = scramble(np.arange(1, _BANDS * _BAND_ROWS + 1, dtype=np.uint64))[:, None] | 1

_MIN_RESEMBLANCE = 0.5
# A passage cut or added leaves the shorter text whole, while a template filled in anew changes
# both. So the fewer shingles the shorter has, the more of them must be in the longer.
_LENGTHS, _MIN_CONTAINMENTS = (_MIN_SHINGLES, 60, 150), (1.0, 0.93, 0.78)


@dataclass(frozen=True)
class Sketch:
    """One article's sketch. `is_copy` compares `data`; `keys` are int64s to look copies up by."""

    data: bytes = b""
    keys: tuple[int, ...] = ()
    digest: bytes = b""  # of headline and body together
    headline: int = 0  # a hash
    facts: Facts = field(default_factory=Facts)

    @property
    def length(self) -> int:
        """The number of the body's distinct shingles, if the sketch isn't a verbatim one."""
        return int.from_bytes(self.data[:4], "little")

    def verbatim(self) -> "Sketch":
        """Returns a sketch that matches only the same headline over the same body."""
        return _verbatim(self.digest) if self.digest else self


def sketch(title: str, body: str) -> Sketch:
    """Returns a sketch; an empty one with no body, as a headline may be a recurring column's."""
    if not body.strip():
        return Sketch()
    text = "\n".join(" ".join(normalise(part).casefold().split()) for part in (title, body))
    digest = blake2b(text.encode(errors="replace"), digest_size=_DIGEST_BYTES).digest()
    wording = clauses(body)
    shingles = _shingles([fold(word) for clause in wording for word in clause])
    if len(shingles) < _MIN_SHINGLES:
        return _verbatim(digest)
    sample = np.concatenate([[len(shingles)], shingles[:_SAMPLE_SIZE]]).astype("<u4")
    return Sketch(
        data=sample.tobytes(),
        keys=(*_band_keys(shingles), *_verbatim(digest).keys),
        digest=digest,
        headline=int(hash_words([" ".join(words(title))])[0]),
        facts=facts_of(title, wording, detect(body)),
    )


def is_copy(one: Sketch, other: Sketch) -> bool:
    """Returns whether two articles have nearly the same wording, and the same facts in it."""
    return _same_wording(one, other) and not are_other_news(one.facts, other.facts)


def _same_wording(one: Sketch, other: Sketch) -> bool:
    """Returns whether nearly all of the shorter body is in the longer, and is most of it."""
    if one.data == other.data:
        return bool(one.data)
    if min(len(one.data), len(other.data)) <= _DIGEST_BYTES:
        return False
    first, second = np.frombuffer(one.data, "<u4"), np.frombuffer(other.data, "<u4")
    resemblance, containment = _overlap(first[1:], second[1:])
    needed = float(np.interp(min(one.length, other.length), _LENGTHS, _MIN_CONTAINMENTS))
    return resemblance >= _MIN_RESEMBLANCE and containment >= needed


def _verbatim(digest: bytes) -> Sketch:
    return Sketch(digest, (int.from_bytes(digest, "little", signed=True),), digest)


def _overlap(first: NDArray[np.uint32], second: NDArray[np.uint32]) -> tuple[float, float]:
    """Returns the shared shingles as a share of both texts, and of the shorter one."""
    # Up to the lower of the full samples' last hashes, each sample has all that its text has.
    full = [sample[-1] for sample in (first, second) if len(sample) == _SAMPLE_SIZE]
    if full:
        first, second = first[first <= min(full)], second[second <= min(full)]
    shared = len(np.intersect1d(first, second, assume_unique=True))
    either, shorter = len(first) + len(second) - shared, min(len(first), len(second))
    return shared / either, shared / max(1, shorter)


def _shingles(text: list[str]) -> NDArray[np.uint32]:
    """Returns the distinct hashes of each run of three words, in rising order."""
    hashes = hash_words(text).astype(np.uint64)
    count = max(0, len(text) - _SHINGLE_WORDS + 1)
    runs = np.zeros(count, np.uint64)
    for offset in range(_SHINGLE_WORDS):
        runs = scramble(runs ^ hashes[offset : offset + count])
    ordered = np.sort(runs.astype(np.uint32))
    return ordered[np.flatnonzero(np.diff(ordered, prepend=-1))]


def _band_keys(shingles: NDArray[np.uint32]) -> tuple[int, ...]:
    """Returns the MinHash keys: for each band, the least hashes under three permutations in one."""
    least = (_BAND_SEEDS * scramble(shingles.astype(np.uint64))).min(axis=1)
    keys = np.zeros(_BANDS, np.uint64)
    for row in least.reshape(_BAND_ROWS, _BANDS):
        keys = scramble(keys ^ row)
    return tuple(keys.view(np.int64).tolist())
