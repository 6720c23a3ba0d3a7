"""Co-visitation on simulated reads, on one core, beside SciPy's sparse product.

python benchmarks/covisitation.py [--skewed] [--scale 0.1]
"""

import argparse
import resource
from collections.abc import Callable, Iterator
from time import process_time

import numpy as np
from scipy import sparse

from newsrec.related.covisitation import Covisitation
from newsrec_core.arrays import Numbers
from newsrec_core.time import DAY

READS, READERS, ARTICLES = 166_000_000, 30_000_000, 1_000_000
DAYS, SAMPLE, TOP, MINUTE_OF_READS = 16, 20_000, 40, 10_000


def days_of_reads(scale: float, skewed: bool) -> Iterator[tuple[Numbers, Numbers]]:
    """Yields each day's reads. Skewed, an article's fall as 1 / rank, a reader's as its root."""
    random, size = np.random.default_rng(0), int(READS * scale / DAYS)
    for _ in range(DAYS):
        reader, article = random.random(size), random.random(size)
        readers = READERS * scale * (reader**2 if skewed else reader)
        articles = (ARTICLES * scale) ** article if skewed else 1 + ARTICLES * scale * article
        yield readers.astype(np.int32), articles.astype(np.int32)


def seconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start


def measure_index(scale: float, skewed: bool, sample: Numbers) -> float:
    index, start = Covisitation(), process_time()
    for day, (readers, articles) in enumerate(days_of_reads(scale, skewed)):
        index.add(readers, articles, np.full(len(readers), day * DAY))
    print(f"simulate and load    {process_time() - start:8.1f} s")
    wanted = np.ones(int(ARTICLES * scale) + 1, np.bool_)

    def each(numbers: list[int]) -> float:
        return seconds(lambda: [index.co_read(n, TOP, wanted) for n in numbers]) / len(numbers)

    each([1])
    average = each(sample.tolist())
    print(f"an article           {average * 1000:8.3f} ms")
    print(f"one of the first 100 {each(list(range(1, 101))) * 1000:8.3f} ms")
    fresh = readers[:MINUTE_OF_READS], articles[-MINUTE_OF_READS:]
    adding = seconds(lambda: index.add(*fresh, np.full(MINUTE_OF_READS, DAYS * DAY)))
    print(f"add {MINUTE_OF_READS:,} reads     {adding:8.2f} s")
    print(f"expire a day         {seconds(lambda: index.expire(DAY)):8.1f} s")
    print(
        f"peak memory          {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:8.1f} GB"
    )
    return average


def measure_scipy(scale: float, skewed: bool, sample: Numbers) -> float:
    """The bare counts, in batches: no weighting and no choice of the best."""
    readers, articles = map(np.concatenate, zip(*days_of_reads(scale, skewed), strict=True))
    by_reader = sparse.csr_array((np.ones(len(readers), np.float32), (readers, articles)))
    by_article = by_reader.T.tocsr()
    batches = np.array_split(sample[sample < by_article.shape[0]], 10)
    return sum(seconds(lambda b=b: by_article[b] @ by_reader) for b in batches) / len(sample)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of 166 million reads")
    parser.add_argument("--skewed", action="store_true")
    options = parser.parse_args()
    sample = np.random.default_rng(1).integers(1, int(ARTICLES * options.scale), SAMPLE, np.int32)
    ours = measure_index(options.scale, options.skewed, sample)
    theirs = measure_scipy(options.scale, options.skewed, sample)
    print(
        f"SciPy, an article    {theirs * 1000:8.3f} ms; the index takes {ours / theirs:.2f}x that"
    )


if __name__ == "__main__":
    main()
