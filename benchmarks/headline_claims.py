"""Whether what a headline test says of its winner is true, on made-up click rates.

python -m benchmarks.headline_claims [--tests 200]

Each test has two to six variants around one click rate. Its claims are those at its own end, so
they suffer from both early stopping and the choice of the winner.
"""

import argparse

import numpy as np

from benchmarks.headlines import Random, replay
from newsrec.headlines.figures import SURE, figures_of

SPREADS = (0, 0.1, 0.3, 0.6)  # of the logarithms of one test's rates
SITES = ((0.05, 2000), (0.02, 50_000), (0.15, 50_000))  # a click rate, and showings at most


def claims(spread: float, rate: float, showings: int, random: Random) -> dict[str, float]:
    """Returns what one test claimed and what was so. A gain is left out if the baseline won."""
    rates = (rate * np.exp(spread * random.standard_normal(random.integers(2, 7)))).clip(max=0.9)
    _, counted, last = replay(rates, showings, random)
    said = figures_of(counted, counted.reads, last, baseline=0)[last.leader]
    gain, true = said["gain"], rates[last.leader] / rates[0] - 1
    is_sure = gain is not None and gain["chance"] >= SURE
    found = {
        "settled": last.is_settled,
        "showings": counted.showings.sum(),
        "said best": said["chance_best"],
        "was best": (rates[last.leader] == rates.max()) / (rates == rates.max()).sum(),
        "wrongly sure": is_sure and true <= 0,
    }
    if gain:
        raw = (counted.reads + 0.5) / (counted.showings + 1)
        found |= {"raw gain": raw[last.leader] / raw[0] - 1, "said gain": gain["estimate"]}
        found |= {"true gain": true, "in interval": gain["low"] <= true <= gain["high"]}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=200)
    tests, random = parser.parse_args().tests, np.random.default_rng(0)
    for rate, showings in SITES:
        print(f"A click rate of {rate:.0%}, and up to {showings:,} showings:")
        for spread in SPREADS:
            runs = [claims(spread, rate, showings, random) for _ in range(tests)]
            means = {
                name: np.mean([run[name] for run in runs if name in run])
                for name in max(runs, key=len)
            }
            length = means.pop("showings")
            said = ", ".join(f"{name} {mean:.0%}" for name, mean in means.items())
            print(f"  spread {spread:.1f}: {length:,.0f} showings, {said}")


if __name__ == "__main__":
    main()
