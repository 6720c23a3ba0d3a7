"""Reports: what was served, read and earned, against the period before."""

from collections.abc import Sequence
from datetime import date, timedelta
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.base.time import as_datetime
from newsrec.reports import days
from newsrec.reports.figures import Figures
from newsrec.reports.groupings import FILTERS, Grouping
from newsrec.reports.query import Question, over_time, report_on
from newsrec.reports.report import Report
from newsrec.reports.spans import USUAL_DAYS, Span
from newsrec.web.desk.charts import SvgChart
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.forms.reports import FROM_ROWS, GROUPINGS, ReportForm
from newsrec.web.desk.report_figures import FIGURES, Figure, Shown
from newsrec.web.desk.rights import Right, bound_to
from newsrec.web.desk.sorting import heading
from newsrec.web.report_files import as_download
from newsrec.web.state import site_cache_of

PAGE_SIZE = 50
# How many days ago each one's first and last days were.
_PERIODS = {
    "Today": (0, 0),
    "Yesterday": (1, 1),
    "7 days": (6, 0),
    "30 days": (29, 0),
    "A year": (364, 0),
}


@page(get=Right.LOOK, by_edition=True)
def reports(request: HttpRequest, suffix: str | None = None) -> HttpResponse:
    """Shows a report or, given a suffix, returns all of its rows as that kind of file."""
    now = clock.now()
    today = as_datetime(now).date()
    form = _form(request, today)
    choices: dict[str, Any] = {"form": form, "periods": _periods(form, today)}
    if not (question := _question(request, form, now)):
        return show(request, "reports", "Reports", HTTPStatus.BAD_REQUEST, **choices)
    report = report_on(question, site_cache_of(request).snapshot.catalogue, now)
    if suffix:
        return as_download(report, suffix)
    since = days.earliest() or 0
    return show(
        request,
        "reports",
        "Reports",
        **choices,
        **_table(request, question, report),
        report=report,
        cards=_cards(request, question, report, now),
        spans=[_in_words(report.span), _in_words(report.span_before)],
        since=as_datetime(since) if since > report.span_before.start else None,
        narrowed=[
            (GROUPINGS[name][0], question.only[name], _address(request, **{name: None}))
            for name in FROM_ROWS
            if name in question.only
        ],
    )


def _form(request: HttpRequest, today: date) -> ReportForm:
    given = request.GET.copy()
    if not given.get("first") and not given.get("last"):
        given["first"], given["last"] = str(today - timedelta(USUAL_DAYS - 1)), str(today)
    form = ReportForm(given)
    form.offer_editions(request)
    return form


def _question(request: HttpRequest, form: ReportForm, now: int) -> Question | None:
    """Returns what the form asks, or None if it has errors to show."""
    if not form.is_valid():
        return None
    given = form.cleaned_data
    try:
        span = Span.asked(given["first"], given["last"], now)
    except UserError as error:
        form.add_error(None, str(error))
        return None
    only = {name: given[name] for name in FILTERS if given.get(name)}
    by: Grouping = given["by"] or "category"
    return Question(by, span, given["order"] or Question.order, only, bound_to(request))


def _periods(form: ReportForm, today: date) -> list[tuple[str, str, str, bool]]:
    """Returns each usual period's name, its first and last days, and whether it is shown."""
    shown = [form.data.get("first"), form.data.get("last")]
    dates = {name: [str(today - timedelta(n)) for n in ago] for name, ago in _PERIODS.items()}
    return [(name, first, last, [first, last] == shown) for name, (first, last) in dates.items()]


def _cards(
    request: HttpRequest, question: Question, report: Report, now: int
) -> list[tuple[Figure, Shown, SvgChart]]:
    """Returns each main figure with its total and its chart."""
    period, steps, before = over_time(question, site_cache_of(request).snapshot.catalogue, now)
    padded = [*before, None][: len(steps)]  # a day on which the clocks change has an hour less
    lines: dict[str, Sequence[Figures | None]] = {"This period": steps, "Before": padded}
    return [
        (figure, figure.shown(report.total, report.total_before), figure.drawn(period, lines))
        for figure in FIGURES
        if figure.meaning
    ]


def _table(request: HttpRequest, question: Question, report: Report) -> dict[str, Any]:
    totals = report.total, report.total_before
    figures = [f for f in FIGURES if f.meaning or any(getattr(each, f.name) for each in totals)]
    part = Paginator(range(len(report)), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = report.rows((part.number - 1) * PAGE_SIZE, PAGE_SIZE)

    def articles_of(key: str | None) -> str | None:
        is_filter = key and report.by in FILTERS
        return _address(request, by="article", **{report.by: key}) if is_filter else None

    return {
        "groupings": {by: name for by, (name, _) in GROUPINGS.items()},
        "names": GROUPINGS[report.by],
        "headings": [
            heading(f.title, f"-{f.name}", question.order, is_figure=True) for f in figures
        ],
        "totals": [figure.shown(*totals) for figure in figures],
        "part": part,
        "rows": [
            (row, articles_of(row.key), [each.shown(row.figures, row.before) for each in figures])
            for row in rows
        ],
    }


def _address(request: HttpRequest, **changes: str | None) -> str:
    """Returns the query string of the first page of this report, with these options changed."""
    options = request.GET.dict() | changes | {"page": None}
    return "?" + urlencode({name: value for name, value in options.items() if value})


def _in_words(span: Span) -> str:
    first, last = (as_datetime(time) for time in (span.start, max(span.start, span.end - 1)))
    dates = " to ".join(dict.fromkeys(f"{each:%-d %b %Y}" for each in (first, last)))
    return dates if last.hour == 23 else f"{dates}, until {as_datetime(span.end):%H:%M}"
