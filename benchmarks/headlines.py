"""What headline tests lose on real click rates, beside three other ways to choose a headline.

python -m benchmarks.headlines TESTS [--showings 50000] [--every 1] [--skip N] [--rates LOW HIGH]

TESTS is a Parquet file, or a folder with `tests.parquet`, that has `test`, `impressions` and
`clicks` for each variant. A variant's real click rate is taken as its true one, and readers come in
batches of 500. Only the roll-out is told how many there will be.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from newsrec.headlines.decisions import Decision, decide, even
from newsrec.headlines.estimates import MOST_VARIANTS, Evidence
from newsrec_core.arrays import Floats

BATCH = 500

Random = np.random.Generator
# Takes the true rates and the number of showings, and returns how often it showed each variant.
Method = Callable[[Floats, int, Random], Floats]


class Replay(NamedTuple):
    shown: Floats  # by variant, with the winner's showings after the test
    counted: Evidence  # during the test
    last: Decision


def replay(rates: Floats, showings: int, random: Random) -> Replay:
    """Runs a test as a site does, until it is settled or the readers run out."""
    count, zeros = len(rates), np.zeros(len(rates), np.int64)
    shown, clicks, shares = np.zeros(count), np.zeros(count), even(count)
    for _ in range(showings // BATCH):
        batch = random.multinomial(BATCH, shares)
        shown, clicks = shown + batch, clicks + random.binomial(batch, rates)
        counted = Evidence(np.arange(count), zeros, zeros, zeros, shown, clicks)
        shares = (decision := decide(counted, count)).shares
        if decision.is_settled:
            break
    afterwards = (np.arange(count) == decision.leader) * (showings - shown.sum())
    return Replay(shown + afterwards, counted, decision)


def even_split(rates: Floats, showings: int, random: Random) -> Floats:
    return showings * even(len(rates))


def roll_out(rates: Floats, showings: int, random: Random) -> Floats:
    """Splits a tenth of the showings evenly, and gives the rest to the best click rate."""
    tried = random.multinomial(showings // 10, even(len(rates)))
    found = random.binomial(tried, rates) / tried.clip(1) + random.random(len(rates)) * 1e-9
    return np.asarray(tried + (found == found.max()) * (showings - tried.sum()), float)


def thompson(rates: Floats, showings: int, random: Random) -> Floats:
    """Draws each showing's variant from Beta(1 + clicks, 1 + misses), renewed after each batch."""
    shown, clicks = np.zeros((2, len(rates)))
    for _ in range(showings // BATCH):
        draws = random.beta(1 + clicks, 1 + shown - clicks, (BATCH, len(rates)))
        batch = np.bincount(draws.argmax(axis=1), minlength=len(rates))
        shown, clicks = shown + batch, clicks + random.binomial(batch, rates)
    return np.asarray(shown)


def newsrec(rates: Floats, showings: int, random: Random) -> Floats:
    return replay(rates, showings, random).shown


METHODS: dict[str, Method] = {
    "even split": even_split,
    "test a tenth, roll out": roll_out,
    "Thompson sampling": thompson,
    "newsrec": newsrec,
}


def rates_in(path: Path) -> list[Floats]:
    """Returns the click rates of each test's first eight variants."""
    variants = pl.read_parquet(path / "tests.parquet" if path.is_dir() else path)
    rate = (pl.col("clicks") / pl.col("impressions")).head(MOST_VARIANTS).alias("rate")
    return [
        each.to_numpy() for each in variants.group_by("test", maintain_order=True).agg(rate)["rate"]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path)
    parser.add_argument("--showings", type=int, default=50_000)
    parser.add_argument("--every", type=int, default=1, help="replay only every Nth test")
    parser.add_argument("--skip", type=int, help="first leave out every Nth test, from the first")
    parser.add_argument("--rates", type=float, nargs=2, help="scale each best rate into this range")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random, tests = np.random.default_rng(options.seed), rates_in(options.tests)
    tests = [each for at, each in enumerate(tests) if not options.skip or at % options.skip]
    tests = [each for each in tests if each.any()][:: options.every]
    if options.rates:
        tests = [each / each.max() * random.uniform(*options.rates) for each in tests]

    best = np.array([each.max() for each in tests]) * options.showings
    lost = {
        name: best - [method(each, options.showings, random) @ each for each in tests]
        for name, method in METHODS.items()
    }
    print(
        f"{len(tests):,} tests of {options.showings:,} showings. The best's clicks that were lost:"
    )
    print(f"{'':24}{'in all':>8}{'by test':>9}   newsrec's loss in all over this, 95% interval")
    resamples = random.integers(len(tests), size=(1000, len(tests)))
    for name, own in lost.items():
        ratio = lost["newsrec"].sum() / own.sum()
        ratios = lost["newsrec"][resamples].sum(axis=1) / own[resamples].sum(axis=1)
        low, high = np.quantile(ratios, [0.025, 0.975])
        shares = f"{own.sum() / best.sum():8.2%}{(own / best).mean():9.2%}"
        print(f"{name:24}{shares}   {ratio:.3f} ({low:.3f} to {high:.3f})")


if __name__ == "__main__":
    main()
