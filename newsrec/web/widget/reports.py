"""Turns what a browser reports into events."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any

import orjson

from newsrec.base import clock
from newsrec.base.browser_ids import WIDGET
from newsrec.base.outcome import Outcome
from newsrec.models import ApiKey
from newsrec.pages import events
from newsrec.storage.log import referrals
from newsrec.web.widget import host_page, tokens, unknown_pages
from newsrec.web.widget.tokens import PickPlacement
from newsrec_core.catalogue import Catalogue
from newsrec_core.reader import VISIT_GAP
from newsrec_core.time import DAY, SECOND

Report = Mapping[str, Any]


def record(
    key: ApiKey,
    reader_id: str,
    reports: Sequence[Report],
    device: str,
    address: str,
    catalogue: Catalogue,
) -> Outcome:
    """Records a browser's reports as events, skipping reads of pages that aren't articles."""
    now = clock.now()  # before the check, so that an erasure just after it covers these too
    tokens.check_not_erased(reader_id)
    rows = []
    for report in reports:
        if placement := _placement(key, reader_id, report, catalogue, now):
            rows.append({**_event(reader_id, report, placement, now), "device": device})
        else:
            unknown_pages.note(key, report)
    return events.record_from_browser(rows, address)


def _placement(
    key: ApiKey, reader_id: str, report: Report, catalogue: Catalogue, now: int
) -> PickPlacement | None:
    """Returns where the reported article was served, or None if the page is no article.

    Links carry no tracking, so a read on an article's own page is credited to the pick of it that
    the reader last saw or followed during the visit.
    """
    if "ticket" in report:
        return tokens.placement_of(reader_id, report["ticket"])
    article = host_page.article_on(catalogue, report, frozenset(map(str.casefold, key.editions)))
    if article is None:
        return None
    opened_at = now - round(report.get("dwell_seconds", 0) * SECOND)
    referral = referrals.latest(reader_id, article.number, opened_at - VISIT_GAP)
    return PickPlacement(article.id, *referral) if referral else PickPlacement(article.id)


def _event(reader_id: str, report: Report, placement: PickPlacement, now: int) -> dict[str, Any]:
    """Returns a report's event. Its id hashes its content, so a click and its page are one read."""
    page_or_day = placement.request_id or now // DAY
    fact = (reader_id, placement.article_id, report["type"], page_or_day, "dwell_seconds" in report)
    return {
        "id": WIDGET + blake2b(orjson.dumps(fact), digest_size=16).hexdigest(),
        "reader_id": reader_id,
        "type": report["type"],
        "time": now,
        "dwell_seconds": report.get("dwell_seconds"),
        **placement._asdict(),
    }
