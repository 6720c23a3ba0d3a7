"""The minute job's work on a simulated site, into a real Redis, beside SciPy's sparse product.

python benchmarks/related_refresh.py [--articles 100000]
"""

import argparse
import os
import resource
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter, process_time

import numpy as np
from scipy import sparse

from newsrec.base.config import config, override
from newsrec.base.home import Home
from newsrec.ops.runtime import embedded
from newsrec.related.index_updater import LENGTH, LISTS_AT_ONCE
from newsrec.related.lists import RelatedLists
from newsrec.storage import related_lists
from newsrec.text.document import Document
from newsrec.text.index.terms import Terms
from newsrec.text.language.hashing import scramble
from newsrec_core.arrays import Integers, Mask, Numbers

TOPICS, VOCABULARY, COMMON_WORDS, TOPIC_WORDS = 500, 200_000, 400, 100
PASSAGES, NGRAMS, NGRAMS_PER_WORD = 25, 600, 4
NGRAM_SEEDS = scramble(np.arange(1, NGRAMS_PER_WORD + 1, dtype=np.uint64))
READS_PER_ARTICLE, READS_PER_READER = 50, 6
NEW_ARTICLES, NEW_READS = 20, 5_000

random = np.random.default_rng(0)


def document(number: int) -> Document:
    """Makes an article of 500 words by Zipf's law, a fifth from its topic's own thousand."""
    common = VOCABULARY ** random.random(COMMON_WORDS)
    topical = 1000 * (1 + number % TOPICS) + 1000 ** random.random(TOPIC_WORDS)
    words = random.permutation(np.append(common, topical)).astype(np.uint64)
    ngrams = np.add.outer(words[: NGRAMS // NGRAMS_PER_WORD], NGRAM_SEEDS).ravel()
    sizes = np.zeros((1 + PASSAGES, 2), np.uint16)
    sizes[1:] = len(words) // PASSAGES, NGRAMS // PASSAGES
    terms = Terms(
        words=scramble(words).astype(np.uint32),
        ngrams=scramble(ngrams).astype(np.uint32),
        passages=random.integers(1 << 32, size=PASSAGES, dtype=np.uint32),
        sizes=sizes,
    )
    return Document(number, terms, number, number)


def reads(count: int, articles: int) -> tuple[Numbers, Numbers, Integers]:
    """Makes reads, half of the front page and half of the reader's own topic."""
    readers = random.integers(articles * READS_PER_ARTICLE // READS_PER_READER, size=count)
    topical = readers % TOPICS + TOPICS * random.integers(1, articles // TOPICS, size=count)
    read = np.where(random.random(count) < 0.5, articles ** random.random(count), topical)
    return readers.astype(np.int32), read.astype(np.int32), np.zeros(count, np.int64)


@contextmanager
def timed(label: str) -> Iterator[None]:
    cpu, clock = process_time(), perf_counter()
    yield
    print(f"{label:44}{process_time() - cpu:7.1f} s of CPU{perf_counter() - clock:7.1f} s in all")


@contextmanager
def temporary_stores() -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as home:
        override({"home": home, "redis_url": "", "mongo_url": ""})
        os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
        Home(config().home).create()
        with embedded.running(config()):
            yield


def refresh(lists: RelatedLists, allowed: Mask) -> None:
    lists.allow(allowed)
    while lists.refresh_some(LISTS_AT_ONCE, related_lists.save):
        pass


def measure_scipy(readers: Numbers, articles: Numbers) -> None:
    by_reader = sparse.csr_array((np.ones(len(readers), np.float32), (readers, articles)))
    by_article = by_reader.T.tocsr()
    with timed("  baseline: SciPy, bare co-read counts alone"):
        for start in range(0, by_article.shape[0], LISTS_AT_ONCE):
            by_article[start : start + LISTS_AT_ONCE] @ by_reader


def measure(size: int) -> None:
    documents = [document(number) for number in range(1, size + NEW_ARTICLES + 1)]
    lists, allowed = RelatedLists(LENGTH), np.ones(len(documents) + 1, np.bool_)
    readers, articles, times = reads(size * READS_PER_ARTICLE, size)
    with timed(f"index {size:,} articles from their terms"):
        lists.put(documents[:size])
    with timed(f"add {len(readers):,} reads"):
        lists.add_reads(readers, articles, times)
    with timed("refresh every list"):
        refresh(lists, allowed)
    print(f"  {len(related_lists.listed()):,} lists are in Redis")
    measure_scipy(readers, articles)
    with timed(f"a minute with {NEW_ARTICLES} articles and {NEW_READS:,} reads"):
        lists.put(documents[size:])
        lists.add_reads(*reads(NEW_READS, size))
        refresh(lists, allowed)
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=100_000)
    size = parser.parse_args().articles
    with temporary_stores():
        measure(size)


if __name__ == "__main__":
    main()
