"""Says what recommendations added, from the holdback's own report."""

from collections.abc import Collection

from newsrec.base.config import config
from newsrec.base.plurals import counted
from newsrec.base.time import as_datetime
from newsrec.experiments import holdback
from newsrec.experiments.report import ExperimentReport, report_of
from newsrec.experiments.statistics import ALPHA, FEWEST_UNITS, ArmComparison
from newsrec.models import Experiment
from newsrec.reports.figures import Figures
from newsrec.weekly.section import Section

_METRICS = {"reads": "Reads", "time_spent": "Reading time", "subscriptions": "Subscriptions"}


def section(total: Figures, editions: Collection[str]) -> Section:
    return Section("What recommendations added", [*_clicks(total), *_measured(editions)])


def _clicks(total: Figures) -> list[str]:
    if not total.clicks:
        return []
    # A click counts in its page's week, so as a number of reads it could exceed that week's.
    led = f"Of {counted(total.served, 'recommendation')}, {total.clicks:,} led to a read."
    return [f"{led} Readers might have found some of those articles anyway."]


def _measured(editions: Collection[str]) -> list[str]:
    if (experiment := holdback.unended()) is None:
        return [
            "No holdback is running, so we can’t say what recommendations added. "
            "A holdback shows a few readers the most popular articles instead, for comparison."
        ]
    if editions:
        return ["The holdback measures all editions together, so it is only in the mail for all."]
    if experiment.state == Experiment.State.PAUSED:
        return ["The holdback is paused, so we can’t say what recommendations added."]
    report = report_of(experiment)
    if not any(arm.units for arm in report.arms):
        return ["A holdback is running, but none of its readers has been counted yet."]
    return [_design(report), *_results(report)]


def _design(report: ExperimentReport) -> str:
    held, others = report.arms
    since = f"{as_datetime(report.experiment.since):%-d %B %Y}"
    sizes = f"Since {since}, a holdback has compared {counted(others.units, 'reader')} who get"
    impersonal = f"{sizes} personal picks with {held.units:,} who get the most popular articles."
    if config().demo:  # whose simulation holds its readers back itself
        return f"{impersonal} They are simulated, so these figures are no measure of newsrec."
    if holdback.is_impersonal(held.arm):
        return impersonal
    return (
        f"{sizes} today’s recommendations with {held.units:,} who get them as they were set up "
        "when it began. So it measures the changes since then, not recommendations as a whole."
    )


def _results(report: ExperimentReport) -> list[str]:
    held, others = report.arms
    if report.mismatched:
        return ["Its figures can’t be trusted, as the two groups aren’t the sizes they should be."]
    if min(held.units, others.units) < FEWEST_UNITS:
        return [f"That is too few to say anything. Each group needs at least {FEWEST_UNITS}."]
    found = ((words, others.metrics[name]) for name, words in _METRICS.items())
    lines = [_lift(words, each) for words, each in found if each.low is not None]
    return lines or ["Neither group has read anything yet."]


def _lift(words: str, found: ArmComparison) -> str:
    _, lift, low, high, _ = found
    assert low is not None
    if low <= -1 and high is None:
        return f"{words} per reader: too little to go on yet."
    span = f"{_signed(low)} or more" if high is None else f"from {_signed(low)} to {_signed(high)}"
    interval = f"({1 - ALPHA:.0%} sure: {span})"
    if low <= 0 and (high is None or high >= 0):
        return f"{words} per reader: no clear difference yet {interval}."
    size = "higher" if lift is None else f"{abs(lift):.0%} {'higher' if lift > 0 else 'lower'}"
    return f"{words} per reader: {size} than in the holdback {interval}."


def _signed(lift: float) -> str:
    return f"{lift:+,.{1 if abs(lift) < 0.01 else 0}%}".replace("-", "−")
