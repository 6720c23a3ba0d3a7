"""Puts a week's mail together, from the reports, the holdback and the headline tests."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from django.core.mail import EmailMessage
from django.template.loader import render_to_string

from exposure.newsletters import MAIL_SURFACES
from newsrec.articles.editions import folded, in_words
from newsrec.base.config import config
from newsrec.base.plurals import counted
from newsrec.base.time import as_datetime
from newsrec.headlines import findings
from newsrec.mail.links import link_to
from newsrec.mail.messages import compose
from newsrec.reports.query import Question, over_time, report_on
from newsrec.reports.spans import Span
from newsrec.weekly import added, overlooked, reading
from newsrec.weekly.section import Entry, Section
from newsrec_core.catalogue import Catalogue

TESTS_LISTED = 3


@dataclass(frozen=True)
class Digest:
    title: str  # the site, and the editions if it keeps to some
    days: str
    gist: str
    sections: list[Section]
    is_complete: bool  # False while the roll-ups are behind the log

    @property
    def subject(self) -> str:
        return f"{self.title}, {self.days}: {self.gist}"

    def mail_to(self, address: str) -> EmailMessage:
        values = {"digest": self, "desk": link_to("admin:weekly")}
        text, html = (render_to_string(f"weekly/mail.{kind}", values) for kind in ("txt", "html"))
        mail = compose(address, self.subject, text)
        mail.attach_alternative(html, "text/html")
        return mail


def last_monday(now: int) -> date:
    """Returns the Monday of the last whole week, on the site's clock."""
    today = as_datetime(now).date()
    return today - timedelta(today.weekday() + 7)


def last_week(now: int) -> Span:
    return Span.asked(monday := last_monday(now), monday + timedelta(6), now)


def digest_of(span: Span, editions: frozenset[str], catalogue: Catalogue, now: int) -> Digest:
    """Returns the mail about a span of seven days, in these editions or with none in all."""
    question = Question("article", span, editions=folded(editions))
    report = report_on(question, catalogue, now)
    by_section = report_on(replace(question, by="category"), catalogue, now)
    _, days, days_before = over_time(question, catalogue, now)
    mailed = [
        report_on(replace(question, only={"surface": surface}), catalogue, now)
        for surface in MAIL_SURFACES
    ]
    sections = (
        reading.totals(report, days, days_before),
        reading.most_read(report, by_section),
        added.section(report.total, editions),
        overlooked.section(report, mailed, catalogue, now),
        _headline_tests(span, editions),
    )
    gist = [counted(report.total.reads, "read")]
    if report.total.subscriptions:
        gist.append(counted(report.total.subscriptions, "subscription"))
    return Digest(
        title=config().site_name + (f" ({in_words(editions)})" if editions else ""),
        days=_days(span),
        gist=" and ".join(gist),
        sections=[each for each in sections if each],
        is_complete=report.is_complete,
    )


def _headline_tests(span: Span, editions: frozenset[str]) -> Section:
    """Returns the section on the span's tests: those with a winner first, then the most shown."""
    found = findings.in_period(span.start, span.end, editions)
    found.sort(key=lambda each: (each.test.winner is None, -each.showings))
    ran = f"{counted(len(found), 'test')} ran." if found else "No headline test ran."
    if len(found) > TESTS_LISTED:
        ran += f" These {TESTS_LISTED} say the most."
    entries = [
        Entry.of(each.article["title"], each.article.get("url"), each.sentence)
        for each in found[:TESTS_LISTED]
    ]
    return Section("What the headline tests found", [ran], entries)


def _days(span: Span) -> str:
    first, last = as_datetime(span.start), as_datetime(span.end - 1)
    parts = ["%-d", "%B"] if first.month != last.month else ["%-d"]
    parts += ["%Y"] if first.year != last.year else []
    return f"{first:{' '.join(parts)}} to {last:%-d %B %Y}"
