"""Lays the findings out as one HTML page that needs nothing else."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from django.template import Context, Engine

from newsrec.base.time import format_time
from newsrec.evaluation import accuracy, breadth
from newsrec.evaluation.accuracy import Accuracy, MethodComparison
from newsrec.evaluation.aims_report import AimComparison, compared
from newsrec.evaluation.charts import ReportChart, chart
from newsrec.evaluation.predictions import FEWEST_CLICKS, Prediction, Predictions
from newsrec.evaluation.sources import contributions
from newsrec.evaluation.verdict import verdict
from newsrec.training.trainer import Training
from newsrec_core.catalogue import Catalogue
from newsrec_core.reader import Stage
from newsrec_core.time import SECOND
from ranking.features import FAMILIES

READERS = {
    Stage.NEW: "New readers",
    Stage.BACK: "Returning readers",
    Stage.READING: "Readers in mid-visit",
}
CLICKED = "What readers clicked"
STRONGEST_FEATURES = 12
_SUBJECT_OF = {name: family.SUBJECT for family in FAMILIES for name in family.NAMES}
_OTHER_FEATURES = "Recall and the weighted score"


class Section(NamedTuple):
    title: str
    lead: str
    charts: list[ReportChart]


def report(predictions: Predictions, catalogue: Catalogue) -> tuple[list[str], str]:
    """Returns the main findings, a line each, and the HTML page."""
    each = predictions.each
    on_pages = [p for p in each if p.reordered is not None]
    next_clicks = accuracy.of_next_clicks(each)
    shown = accuracy.of_shown_pages(on_pages) if len(on_pages) >= FEWEST_CLICKS else None
    # Where most clicks came from known pages, the verdict rests on that, the fairer test.
    deciding = shown if shown and len(on_pages) > len(each) / 2 else next_clicks
    tests = [_next_click(next_clicks.overall), *([_shown(shown.overall)] if shown else [])]
    aims = compared(each, on_pages if shown else [])
    sections = [
        *(tests if deciding is next_clicks else tests[::-1]),
        _aims(aims),
        _by_stage(deciding),
        _sources(each),
        _breadth(each, next_clicks, catalogue),
        _reliance(predictions.training),
    ]
    found = verdict(deciding.overall)
    period = [format_time(p.time // SECOND * SECOND) for p in (each[0], each[-1])]
    template = Engine(dirs=[str(Path(__file__).parent / "templates")]).get_template("report.html")
    lines = [*found, *(line for comparison in aims for line in comparison.lines())]
    values = {"verdict": found, "sections": sections, "period": period}
    return lines, template.render(Context(values, use_l10n=False))


def _next_click(result: MethodComparison) -> Section:
    lead = (
        "Each method chose ten articles for a reader just before a click. Readers mostly click "
        "what the site showed them, so this favours methods that agree with the site."
    )
    return Section("Foreseeing the next click", lead, list(_metric_charts(result)))


def _shown(result: MethodComparison) -> Section:
    lead = (
        f"For {result.clicks:,} clicks the log has the page that the reader saw, and each method "
        "put that page in order. A click far down counts for more, as fewer readers look there."
    )
    return Section("Ordering the pages that readers saw", lead, list(_metric_charts(result)))


def _metric_charts(result: MethodComparison) -> Iterator[ReportChart]:
    metrics = result.metrics.items()
    note = "1 for first place, ½ for second, down to the tenth"
    yield chart("MRR", {name: each.mrr for name, each in metrics}, ".3f", note)
    note = "How often the clicked article was in the top ten"
    yield chart("Hit rate", {name: each.hit_rate for name, each in metrics}, ".0%", note)
    note = "Like MRR, but kinder to the lower places"
    yield chart("nDCG", {name: each.ndcg for name, each in metrics}, ".3f", note)


def _aims(comparisons: list[AimComparison]) -> Section:
    title = "What each aim gains and costs"
    if not comparisons:
        return Section(title, "The log has too few reading times and subscriptions to say.", [])
    lead = "Each aim scored the same articles. What the aim of clicks earned is 100%."
    if any("subscriptions" in each.ratios for each in comparisons):
        lead += " A log can't show whom more walls would have driven away. An experiment can."
    return Section(title, lead, [one for each in comparisons for one in each.charts()])


def _by_stage(deciding: Accuracy) -> Section:
    charts = [
        chart(
            READERS[stage],
            {name: metrics.mrr for name, metrics in result.metrics.items()},
            ".3f",
            f"MRR on {result.clicks:,} clicks",
        )
        for stage, result in deciding.by_stage.items()
    ]
    lead = "A new reader has read nothing yet. A pause of half an hour ends a visit."
    return Section("By reader", lead, charts)


def _sources(predictions: list[Prediction]) -> Section:
    found, parts = contributions(predictions)
    lost = "Of MRR, before reranking"
    charts = [
        chart("Found", {p.source: p.found for p in parts}, ".1%", "Of the clicked articles"),
        chart("Found by it alone", {p.source: p.alone for p in parts}, ".1%", "By no other source"),
        chart("Lost without it", {p.source: p.mrr_lost for p in parts}, "z.1%", lost),
    ]
    lead = f"Together, the sources recalled {found:.0%} of the clicked articles."
    return Section("Recall by source", lead, charts)


def _breadth(predictions: list[Prediction], next_clicks: Accuracy, catalogue: Catalogue) -> Section:
    pages = {m: breadth.of_pages(predictions, r, catalogue) for m, r in next_clicks.rows.items()}
    everything = pages | {CLICKED: breadth.of_clicks(predictions, catalogue)}
    spreads = {name: each.spread for name, each in everything.items()}
    ages = {name: e.median_hours for name, e in everything.items() if e.median_hours is not None}
    charts = [
        chart(
            "Coverage",
            {name: spread.coverage for name, spread in spreads.items()},
            ".0%",
            "Of the period's new articles, those on any page",
        ),
        chart(
            "Concentration",
            {name: spread.leaders for name, spread in spreads.items()},
            ".0%",
            "The share of all slots that ten articles took",
        ),
        chart(
            "Diversity",
            {name: each.categories for name, each in pages.items()},
            ".1f",
            "Different categories on a page",
        ),
        chart("Article age", ages, ".1f", "The median, in hours"),
    ]
    lead = "A method can foresee clicks and still show everyone the same few articles."
    shown = [each for each in charts if any(bar.widths.value for bar in each.bars)]
    return Section("What the pages were like", lead, shown)


def _reliance(training: Training | None) -> Section:
    title = "What the model relies on"
    if training is None:
        lead = "No model served: there were too few clicks, or none beat the weighted score."
        return Section(title, lead, [])
    strongest = sorted(training.reliance.items(), key=lambda item: -item[1])[:STRONGEST_FEATURES]
    charts = [
        chart("By kind", _by_family(training.reliance), ".0%"),
        chart("The strongest features", dict(strongest), ".1%"),
    ]
    lead = (
        f"The last model learned from {training.examples:,} clicks how to correct the weighted "
        "score. These are the shares of what it gained."
    )
    return Section(title, lead, charts)


def _by_family(reliance: Mapping[str, float]) -> dict[str, float]:
    """Sums the features' shares of the model's gain by family, the largest first."""
    shares: dict[str, float] = defaultdict(float)
    for name, share in reliance.items():
        shares[_SUBJECT_OF.get(name, _OTHER_FEATURES)] += share
    return dict(sorted(shares.items(), key=lambda item: -item[1]))
