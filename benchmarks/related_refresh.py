"""The minute job's work on a simulated site, in seconds of one core.

python benchmarks/related_refresh.py [--articles 100000]
"""

import argparse
import resource
from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time

import numpy as np

from newsrec.related.lists import RelatedLists
from newsrec.text.arrays import Ints, Longs
from newsrec.text.document import Document
from newsrec.text.hashing import scramble
from newsrec.text.terms import Terms

TOPICS, VOCABULARY, COMMON_WORDS, TOPIC_WORDS = 500, 200_000, 400, 100
READS_PER_ARTICLE, READS_PER_READER = 50, 6
NEW_ARTICLES, NEW_READS = 20, 5_000

random = np.random.default_rng(0)


def document(number: int) -> Document:
    """500 words by Zipf's law, a fifth of them from its topic's own thousand."""
    common = VOCABULARY ** random.random(COMMON_WORDS)
    topical = 1000 * (1 + number % TOPICS) + 1000 ** random.random(TOPIC_WORDS)
    words, counts = np.unique(np.append(common, topical).astype(np.uint64), return_counts=True)
    hashes = scramble(words).astype(np.uint32)
    return Document(number, Terms(hashes, counts.astype(np.uint8), hashes[:0]), number, number)


def reads(count: int, articles: int) -> tuple[Ints, Ints, Longs]:
    """Half go to the front page, and half to the reader's own topic."""
    readers = random.integers(articles * READS_PER_ARTICLE // READS_PER_READER, size=count)
    topical = readers % TOPICS + TOPICS * random.integers(1, articles // TOPICS, size=count)
    read = np.where(random.random(count) < 0.5, articles ** random.random(count), topical)
    return readers.astype(np.int32), read.astype(np.int32), np.zeros(count, np.int64)


@contextmanager
def timed(label: str) -> Iterator[None]:
    start = process_time()
    yield
    print(f"{label:44}{process_time() - start:7.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=100_000)
    size = parser.parse_args().articles
    documents = [document(number) for number in range(1, size + NEW_ARTICLES + 1)]
    lists, allowed = RelatedLists(), np.ones(len(documents) + 1, np.bool_)
    with timed(f"index {size:,} articles from stored terms"):
        lists.put(documents[:size])
    with timed(f"add {size * READS_PER_ARTICLE:,} reads"):
        lists.add_reads(*reads(size * READS_PER_ARTICLE, size))
    with timed("refresh every list"):
        lists.refresh(allowed)
    with timed(f"a minute with {NEW_ARTICLES} articles and {NEW_READS:,} reads"):
        lists.put(documents[size:])
        lists.add_reads(*reads(NEW_READS, size))
        changed = lists.refresh(allowed)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{len(changed):,} lists changed in that minute; peak memory {peak:.1f} GB")


if __name__ == "__main__":
    main()
