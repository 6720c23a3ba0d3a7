"""The report's first lines: whether personalising is worth it on this site."""

from typing import NamedTuple

from newsrec.evaluation.accuracy import Contest
from newsrec.evaluation.baselines import HOT
from newsrec.evaluation.guesses import OURS


class Verdict(NamedTuple):
    headline: str
    reason: str


def verdict(contest: Contest) -> Verdict:
    rival, lift = contest.rival.lower(), contest.lift
    ours, theirs, hot = (contest.marks[name].hit_rate.value for name in (OURS, contest.rival, HOT))
    hits = f"Its top ten held the clicked article {ours:.0%} of the time, against {theirs:.0%}"
    hits += "." if contest.rival == HOT else f", and {hot:.0%} for the hot list."
    if not theirs:  # so there is no ratio
        headline = "It is too early to say whether personalising is worth it on this site."
        return Verdict(headline, f"No simple list foresaw any click to compare with. {hits}")
    if lift.low > 1:
        headline = "Personalising is worth it on this site."
    elif lift.high < 1:
        headline = "Personalising is not worth it on this site yet."
    else:
        headline = "It is too early to say whether personalising is worth it on this site."
    return Verdict(
        headline,
        f"On {contest.clicks:,} recent clicks, newsrec scored {abs(lift.value - 1):.0%} "
        f"{'higher' if lift.value >= 1 else 'lower'} than the best simple list, {rival} "
        f"(likely between {lift.low - 1:+.0%} and {lift.high - 1:+.0%}). {hits}",
    )
