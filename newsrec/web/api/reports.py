"""The views that give a report, as JSON or as a file."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from typing import Any, cast

from django.conf import settings
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter as Parameter
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from newsrec.articles import editions
from newsrec.articles.fields import ARTICLES
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.base.time import as_datetime, format_time
from newsrec.files.times import parse_time
from newsrec.reports.figures import Figures
from newsrec.reports.groupings import FILTERS, GROUPINGS, Grouping
from newsrec.reports.query import ORDERS, Question, report_on
from newsrec.reports.report import Report
from newsrec.reports.spans import USUAL_DAYS, Span
from newsrec.web.api import options
from newsrec.web.api.access import editions_of
from newsrec.web.api.base import Route, json, operation, ready_site
from newsrec.web.api.report_serializers import REPORT
from newsrec.web.downloads import MEDIA_TYPES
from newsrec.web.report_files import as_download

USUAL_ROWS, MOST_ROWS = 1000, 10_000
# In a query string, the plus of 10:00+01:00 comes as a space unless it is escaped.
_UNESCAPED_PLUS = re.compile(r"(:\d\d(?:\.\d+)?) (?=\d\d(:?\d\d)?$)")
_KINDS = ARTICLES["kind"].choices
_QUESTION = [
    Parameter("by", enum=GROUPINGS, description="What each row is about. By default, `category`."),
    Parameter(
        "from",
        description=f"The first date, or a time. By default, {USUAL_DAYS} days before `to`.",
    ),
    Parameter("to", description="The last date, or a time. By default, now."),
    Parameter("order", description="A figure's name, after `-` for the highest first: `-reads`."),
    *(
        Parameter(name, enum=_KINDS if name == "kind" else None, description=f"Only this {name}.")
        for name in FILTERS
    ),
]


class ReportsView(Route):
    @operation(
        {200: REPORT},
        parameters=[
            *_QUESTION,
            options.limit_parameter(MOST_ROWS, USUAL_ROWS),
            Parameter("offset", int, description="How many rows to skip."),
        ],
    )
    def get(self, request: Request) -> HttpResponse:
        """Reports what was served, read and earned in a period, and in the period before."""
        limit = options.limit(request.query_params, MOST_ROWS, USUAL_ROWS)
        offset = options.cursor(request.query_params, "offset")
        report = _report(request)
        items = [
            {"key": row.key, "title": row.title, "url": row.url, **_both(row.figures, row.before)}
            for row in report.rows(offset, limit)
        ]
        return json(
            {
                "by": report.by,
                "period": _described(report.span),
                "previous_period": _described(report.span_before),
                "complete": report.is_complete,
                "total": _both(report.total, report.total_before),
                "count": len(report),
                "next_offset": offset + limit if offset + limit < len(report) else None,
                "items": items,
            }
        )


class ReportsAsCsvView(Route):
    @operation({(200, MEDIA_TYPES["csv"]): str}, parameters=_QUESTION)
    def get(self, request: Request) -> HttpResponse:
        """Returns all of a report's rows as CSV."""
        return as_download(_report(request), "csv")


class ReportsAsXlsxView(Route):
    @operation({(200, MEDIA_TYPES["xlsx"]): OpenApiTypes.BINARY}, parameters=_QUESTION)
    def get(self, request: Request) -> HttpResponse:
        """Returns all of a report's rows as an xlsx workbook."""
        with _as_bad_request():
            return as_download(_report(request), "xlsx")


def _report(request: Request) -> Report:
    given, now, bound = request.query_params, clock.now(), editions_of(request)
    only = {name: value for name in FILTERS if (value := options.label(given, name))}
    _choice(request, "kind", _KINDS)
    with _as_bad_request():
        if "edition" in only:
            editions.chosen(bound, [only["edition"]])
        span = Span.asked(_moment(request, "from"), _moment(request, "to"), now)
    by = cast(Grouping, _choice(request, "by", GROUPINGS) or "category")
    question = Question(by, span, _choice(request, "order", ORDERS) or Question.order, only, bound)
    return report_on(question, ready_site(request).snapshot.catalogue, now)


def _choice(request: Request, name: str, choices: Sequence[str]) -> str | None:
    if (value := request.query_params.get(name)) and value not in choices:
        raise ValidationError({name: [f"must be one of {', '.join(choices)}"]})
    return value


def _moment(request: Request, name: str) -> date | None:
    if not (text := request.query_params.get(name)):
        return None
    with suppress(ValueError):
        return date.fromisoformat(text)
    try:
        return as_datetime(
            parse_time(_UNESCAPED_PLUS.sub(r"\1+", text), settings.TIME_ZONE, far_ahead=True)
        )
    except ValueError as error:
        raise ValidationError({name: [str(error)]}) from None


@contextmanager
def _as_bad_request() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise ValidationError(str(error)) from None


def _both(figures: Figures, before: Figures) -> dict[str, Any]:
    return {**figures._asdict(), "previous": before._asdict()}


def _described(span: Span) -> dict[str, str]:
    return {"from": format_time(span.start), "to": format_time(span.end)}
