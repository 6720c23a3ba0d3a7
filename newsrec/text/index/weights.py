"""Weighs an article's terms by tf-idf."""

import numpy as np

from newsrec.text.index.frequencies import Frequencies, buckets
from newsrec.text.index.terms import Terms
from newsrec_core.arrays import Floats, Mask, Numbers

# A headline's word counts once, and once more for each so many words of the text.
_WORDS_PER_TITLE_COUNT = 100
# N-grams weigh as much as words in the shortest text, and less beyond about so many words.
_SHORT_WORDS = 30
# The longer a text, the likelier that a term which few articles have is there in passing. It is
# half trusted once it is in one article for each so many of this text's words.
_WORDS_PER_DOUBT = 50
# A little above one, since an article repeats the words of its subject.
_EMPHASIS = 1.2


def weigh(terms: Terms, boilerplate: Mask, frequencies: Frequencies) -> tuple[Numbers, Floats]:
    """Returns an article's distinct terms and their weights. `boilerplate` is by passage."""
    times = (~boilerplate).astype(float)
    length = times @ terms.sizes[:, 0]
    times[0] = 1 + length / _WORDS_PER_TITLE_COUNT
    uses = np.repeat(np.tile(times, 2), terms.sizes.T.ravel())
    hashes, used = np.append(terms.words, terms.ngrams), np.flatnonzero(uses)
    used = used[hashes[used].argsort()]
    starts = np.flatnonzero(np.diff(hashes[used].astype(np.int64), prepend=-1))
    hashes = hashes[used[starts]]
    weights = (1 + np.log(np.add.reduceat(uses[used], starts), dtype=np.float32)) ** _EMPHASIS
    weights *= frequencies.rarity(hashes, terms.language)
    weights[used[starts] >= len(terms.words)] *= (1 + length / _SHORT_WORDS) ** -0.5
    seen = frequencies.with_term(hashes)
    weights *= np.sqrt(seen / (seen + length / _WORDS_PER_DOUBT))
    return buckets(hashes), weights
