"""The kernel that scores the articles read by one article's readers."""

import numpy as np

from newsrec.related.reads import MAX_READS
from newsrec.related.rows import Packed
from newsrec_core.arrays import Floats, Mask, Numbers
from newsrec_core.kernel import kernel

# The latest readers of an article stand for all of them, which bounds the work for a hit.
MAX_VOTERS = 1000
# Past so many reads, a reader's vote shrinks with the square root of their number.
FULL_VOTE_READS = 5
# Imagined readers of nothing. Among a site's first few, "everyone read it" may still be news.
PRIOR_READERS = 20


@kernel()
def count_votes(
    articles_of: Packed,
    readers_of: Packed,
    popularity: Numbers,
    readers: int,
    article: int,
    wanted: Mask,
    sums: Floats,
) -> tuple[Numbers, Floats, Floats]:
    """Returns the numbers, scores and evidence of the wanted articles with any, in no order."""
    end = readers_of.start[article] + readers_of.length[article]
    voters = readers_of.cells[max(readers_of.start[article], end - MAX_VOTERS) : end, 0]
    others, seconded, turnout = _cast(articles_of, voters, sums)
    seconded = seconded[(seconded != article) & (seconded < len(wanted))]
    seconded = seconded[wanted[seconded]]
    # Leaving out the largest vote means that no one reader can relate two articles.
    votes = sums[seconded, 0] - sums[seconded, 1]
    evidence = votes - turnout * popularity[seconded] / (readers + PRIOR_READERS)
    scores = evidence / turnout * np.sqrt(popularity[article] / popularity[seconded])
    for other in others:
        sums[other, 0] = sums[other, 1] = 0
    kept = evidence > 0
    return seconded[kept], scores[kept].astype(np.float32), evidence[kept].astype(np.float32)


@kernel()
def _cast(articles_of: Packed, voters: Numbers, sums: Floats) -> tuple[Numbers, Numbers, float]:
    """Returns the articles voted for, those voted for more than once, and the voters' weight."""
    others, votes, turnout = _ballots(articles_of, voters)
    for index, other in enumerate(others):
        sums[other, 0] += votes[index]
        sums[other, 1] = max(sums[other, 1], votes[index])
    seconded = np.empty(len(others), np.int32)
    size = 0
    for other in others:
        # The sum's sign marks an article as listed already.
        if sums[other, 0] > sums[other, 1]:
            sums[other, 0] *= -1
            seconded[size] = other
            size += 1
    for other in seconded[:size]:
        sums[other, 0] *= -1
    return others, seconded[:size], turnout


@kernel()
def _ballots(articles_of: Packed, voters: Numbers) -> tuple[Numbers, Floats, float]:
    """Gathers the votes before they are counted, so that the processor overlaps cache misses."""
    starts, sizes = articles_of.start[voters], articles_of.length[voters]
    sizes[sizes > MAX_READS] = 0
    others, votes = np.empty(sizes.sum(), np.int32), np.empty(sizes.sum(), np.float32)
    cast, turnout = 0, 0.0
    for index, size in enumerate(sizes):
        vote = min(1.0, np.sqrt(FULL_VOTE_READS / size)) if size else 0.0
        turnout += vote
        for cell in range(starts[index], starts[index] + size):
            others[cast], votes[cast] = articles_of.cells[cell, 0], vote
            cast += 1
    return others, votes, turnout
