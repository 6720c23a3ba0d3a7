"""Whether an experiment's report can be trusted, in simulations where the truth is known.

python -m benchmarks.experiments [--tests 1000]

Readers' visits a day are log-normal: the busiest tenth make about three in five of them. Their
click rates differ too, and the busier click more. Each test runs 14 days, and is looked at daily.
"""

import argparse
from collections.abc import Iterator

import numpy as np

from newsrec.experiments import statistics
from newsrec.experiments.metrics import AT, COLUMNS, EARLIER, metrics_of
from newsrec.experiments.statistics import ArmComparison
from newsrec_core.arrays import Floats

DAYS = 14
READERS = 4000
PAGE = 10
METRICS = metrics_of("reader")


def moments(**columns: Floats) -> Floats:
    rows = np.zeros((len(next(iter(columns.values()))), len(COLUMNS)))
    for name, values in {"one": 1, **columns}.items():
        rows[:, AT[name]] = np.minimum(values, EARLIER.get(name, np.inf))
    return rows.T @ rows


def compared(arm: Floats, metric: str, arms: int = 2, **columns: Floats) -> list[ArmComparison]:
    """Compares each other arm with arm 0, over the units whose arm isn't negative."""
    control, *others = (
        moments(**{name: values[arm == n] for name, values in columns.items()}) for n in range(arms)
    )
    alpha = statistics.ALPHA / len(others)
    return [
        statistics.compare(control, each, *METRICS[metric].weights(0), alpha) for each in others
    ]


def looks(
    seed: int, lift: float = 0, arms: int = 2, with_past: bool = True
) -> Iterator[list[ArmComparison]]:
    """Returns each day's comparison of the click rate."""
    random = np.random.default_rng(seed)
    busy = random.normal(size=READERS)
    visits = np.exp(1.5 * busy - 1.8)
    rate = np.minimum(0.04 * np.exp(0.3 * busy + random.normal(0, 0.6, READERS)), 0.5)
    earlier = PAGE * random.poisson(visits * DAYS) * with_past
    past = {"earlier_served": earlier, "earlier_clicks": random.binomial(earlier, rate)}
    arm, (served, clicks) = random.integers(arms, size=READERS), np.zeros((2, READERS), int)
    for _ in range(DAYS):
        today = PAGE * random.poisson(visits)
        served += today
        clicks += random.binomial(today, rate * (1 + lift * (arm > 0)))
        came = np.where(served > 0, arm, -1)
        yield compared(came, "click_rate", arms, served=served, clicks=clicks, **past)


def is_sure(found: ArmComparison) -> bool:
    return (found.low or 0) > 0 or (found.high or 0) < 0


def covers(found: ArmComparison, lift: float) -> bool:
    return found.low is None or found.low <= lift <= (np.inf if found.high is None else found.high)


def ever_sure(tests: int, **world: int) -> float:
    return np.mean(
        [any(is_sure(c) for day in looks(n, **world) for c in day) for n in range(tests)]
    )


def planted(tests: int, lift: float, with_past: bool) -> tuple[float, float, float]:
    """Returns how often all intervals held the lift, how often it was found, and the last width."""
    runs = [[day[0] for day in looks(seed, lift, with_past=with_past)] for seed in range(tests)]
    held = np.mean([all(covers(each, lift) for each in run) for run in runs])
    found = np.mean([any((each.low or 0) > 0 for each in run) for run in runs])
    return held, found, np.median([(run[-1].high or np.inf) - run[-1].low for run in runs])


def one_page_each(seed: int) -> ArmComparison:
    """Simulates 1,500 readers an arm, of whom 30% or 45% click."""
    arm = np.repeat([0, 1], 1500)
    clicks = np.random.default_rng(seed).random(len(arm)) < np.where(arm, 0.45, 0.3)
    return compared(arm, "click_rate", served=np.full(len(arm), PAGE), clicks=clicks)[0]


def both_sides(seed: int, accounts: int = 20_000) -> tuple[float, ArmComparison, ArmComparison]:
    """The true lift in reads from suggesting accounts, and what either kind of test finds.

    Seeing suggestions changes nothing, but each follower gained adds a tenth to a reader's reads.
    In both tests, one in twenty is held back.
    """
    random = np.random.default_rng(seed)
    habit, appeal = random.lognormal(1.5, 1.2, accounts), random.lognormal(0, 0.5, accounts)
    arm, earlier = (random.random(accounts) > 0.05).astype(int), random.poisson(habit)

    def reads(sees: Floats, is_suggested: Floats) -> Floats:
        """Suggestions that are held back give their places to others."""
        follows = 0.3 * (habit * sees).sum() * appeal * is_suggested / (appeal @ is_suggested)
        return habit * (1 + 0.1 * random.poisson(follows))

    everyone = np.ones(accounts)
    tests = (random.poisson(each) for each in (reads(arm, everyone), reads(everyone, arm)))
    found = (compared(arm, "reads", reads=each, earlier_reads=earlier)[0] for each in tests)
    return reads(everyone, everyone).sum() / habit.sum() - 1, next(found), next(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=1000)
    tests = parser.parse_args().tests
    for world in ({}, {"with_past": False}, {"arms": 4}):
        print(f"A/A {world}: {ever_sure(tests, **world):.1%} ever declare a winner", flush=True)
    for lift, with_past in ((0.05, True), (0.1, True), (0.2, True), (0.2, False), (0.4, False)):
        held, found, width = planted(tests // 3, lift, with_past)
        past = "with" if with_past else "without"
        print(f"{lift:+.0%} {past} a past: held {held:.1%}, found {found:.0%}, width {width:.1%}")
    found = np.mean([one_page_each(seed).low > 0 for seed in range(tests)])
    print(f"30% against 45%, one page each: found {found:.1%}")
    truths, *sides = zip(*map(both_sides, range(tests // 5)), strict=True)
    print(f"Suggestions truly lift reads by {np.mean(truths):.1%}")
    for name, each in zip(("reader", "receiver"), sides, strict=True):
        lift, sure = np.mean([one.adjusted_lift for one in each]), np.mean([*map(is_sure, each)])
        print(f"  the {name}-side test: {lift:+.1%}, found {sure:.0%}")


if __name__ == "__main__":
    main()
