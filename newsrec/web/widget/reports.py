"""Turns what a browser reports into events."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any

import orjson
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from newsrec.base.browser_ids import WIDGET
from newsrec.base.config import config
from newsrec.base.outcome import Outcome
from newsrec.crowd import visitors
from newsrec.files.columns import CONVERSION_TYPES
from newsrec.pages import events
from newsrec.storage.log import referrals
from newsrec.web.user_agents import device_of
from newsrec.web.widget import host_page, passes
from newsrec.web.widget.passes import PickPlacement
from newsrec_core.reader import VISIT_GAP
from newsrec_core.time import DAY, SECOND

Report = Mapping[str, Any]


def record(request: Request, reader_id: str, reports: Sequence[Report], now: int) -> Outcome:
    """Records a reader's reports as events, skipping reads of pages that aren't articles."""
    rows = [
        {**_event(reader_id, report, placement, now), "device": device_of(request)}
        for report in reports
        if (placement := _placement(request, reader_id, report, now))
    ]
    return events.record_from_browser(rows, request.META.get("REMOTE_ADDR", ""))


def count(request: Request, reports: Sequence[Report]) -> Outcome:
    """Counts the pages that a visitor without a reader opened, if the publisher chose that."""
    if not config().widget_counts_visitors:
        raise ValidationError(
            {"reader": ["is missing, and this site counts no visitor without one"]}
        )
    opened = (each for each in reports if each["type"] == "read" and "dwell_seconds" not in each)
    found = (host_page.article_or_note(request, report) for report in opened)
    articles = {article.number: article for article in found if article}
    visitors.count_reads(articles.values(), request.META.get("REMOTE_ADDR", ""))
    return Outcome(added=len(articles))


def _placement(request: Request, reader_id: str, report: Report, now: int) -> PickPlacement | None:
    """Returns where the reported article was served, or None if the page is no article.

    Links carry no tracking, so a read on an article's own page is credited to the pick of it that
    the reader last saw or followed during the visit.
    """
    if "ticket" in report:
        return passes.placement_of(reader_id, report["ticket"])
    if report["type"] in CONVERSION_TYPES:  # it counts on any page, and most are no article
        article = host_page.article_on(request, report)
        return PickPlacement(article.id if article else None)
    article = host_page.article_or_note(request, report)
    if article is None:
        return None
    opened_at = now - round(report.get("dwell_seconds", 0) * SECOND)
    referral = referrals.latest(reader_id, article.number, opened_at - VISIT_GAP)
    return PickPlacement(article.id, *referral) if referral else PickPlacement(article.id)


def _event(reader_id: str, report: Report, placement: PickPlacement, now: int) -> dict[str, Any]:
    """Returns a report's event. Its id hashes its content, so a click and its page are one read."""
    # A page's id names its reader too, and stays the same when they sign in.
    occasion = placement.request_id or (reader_id, now // DAY)
    fact = (occasion, placement.article_id, report["type"], "dwell_seconds" in report)
    return {
        "id": WIDGET + blake2b(orjson.dumps(fact), digest_size=16).hexdigest(),
        "reader_id": reader_id,
        "type": report["type"],
        "time": now,
        "dwell_seconds": report.get("dwell_seconds"),
        **placement._asdict(),
    }
