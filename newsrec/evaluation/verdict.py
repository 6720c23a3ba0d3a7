"""The report's first lines: whether personalising is worth it on this site."""

from typing import NamedTuple

from newsrec.evaluation.accuracy import MethodComparison
from newsrec.evaluation.baselines import HOT
from newsrec.evaluation.predictions import OURS


class Verdict(NamedTuple):
    headline: str
    reason: str


def verdict(result: MethodComparison) -> Verdict:
    best_baseline, lift = result.best_baseline.lower(), result.lift
    methods = OURS, result.best_baseline, HOT
    ours, theirs, hot = (result.metrics[name].hit_rate.value for name in methods)
    hits = f"Its top ten held the clicked article {ours:.0%} of the time, against {theirs:.0%}"
    hits += "." if result.best_baseline == HOT else f", and {hot:.0%} for the hot list."
    headline = "It is too early to say whether personalising is worth it on this site."
    if not theirs:  # so there is no ratio
        return Verdict(headline, f"No simple list foresaw any click to compare with. {hits}")
    if lift.low > 1:
        headline = "Personalising is worth it on this site."
    elif lift.high < 1:
        headline = "Personalising is not worth it on this site yet."
    return Verdict(
        headline,
        f"On {result.clicks:,} recent clicks, newsrec scored {abs(lift.value - 1):.0%} "
        f"{'higher' if lift.value >= 1 else 'lower'} than the best simple list, {best_baseline} "
        f"(likely between {lift.low - 1:+.0%} and {lift.high - 1:+.0%}). {hits}",
    )
