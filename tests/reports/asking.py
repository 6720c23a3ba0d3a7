"""Asks for reports as the desk and the API do."""

from operator import attrgetter

from newsrec.base import clock
from newsrec.reports.query import Question, report_on
from newsrec.reports.spans import Span
from newsrec.storage import articles


def report(by, first=None, last=None, **asked):
    question = Question(by, Span.asked(first, last, clock.now()), **asked)
    return report_on(question, articles.catalogue(), clock.now())


def table(by, *names, **asked):
    """Returns the named figures of each row that has any of them."""
    figures = {row.key: attrgetter(*names)(row.figures) for row in report(by, **asked).rows()}
    return {key: each for key, each in figures.items() if (any(each) if names[1:] else each)}


def event(reader, article, kind="read", ago=0, **fields):
    named = {"article_id": article} if article else {}
    return {"reader_id": reader, "type": kind, "time": clock.now() - ago, **named, **fields}
