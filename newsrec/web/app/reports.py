"""Records what a reader does in the app as events: seeing, reading and reacting."""

from collections.abc import Sequence
from typing import Any

from newsrec.pages import events
from newsrec.storage.log.one_reader import article_ids
from newsrec.web.app.tickets import Ticket
from newsrec.web.app.visit import AppVisit
from newsrec_core.reader import VISIT_GAP

LONGEST_DWELL_SECONDS = 3600  # the widget's reading.js has it too


def seen(visit: AppVisit, tickets: Sequence[Ticket]) -> None:
    record(visit, tickets, "impression", once="seen")


def opened(visit: AppVisit, ticket: Ticket, *, at_wall: bool) -> None:
    """Records a read, and any wall that ended it.

    A reload, as the page's buttons cause without JavaScript, isn't another. It is if the article
    has been updated meanwhile, or that update would stay unread.
    """
    article, time = visit.history.last_read
    known = visit.catalogue.articles.get(article)
    is_updated = known is not None and time < known.updated_at <= ticket.time
    if article != ticket.article or ticket.time > time + VISIT_GAP or is_updated:
        record(visit, [ticket], "read", once="read", time=ticket.time)
        if at_wall:
            record(visit, [ticket], "paywall", once="paywall", time=ticket.time)


def registered(visit: AppVisit, reader_id: str) -> None:
    event = {"reader_id": reader_id, "article_id": None, "type": "register", "device": visit.device}
    events.record_from_browser([event], visit.request.META.get("REMOTE_ADDR", ""))


def dwelt(visit: AppVisit, ticket: Ticket, seconds: int) -> None:
    """Records the read again with its seconds so far, since the log is never rewritten."""
    seconds = min(seconds, (visit.now - ticket.time) // 1000 + 1, LONGEST_DWELL_SECONDS)
    once = f"dwell-{seconds}"
    record(visit, [ticket], "read", once, time=ticket.time, dwell_seconds=seconds)


def record(
    visit: AppVisit, tickets: Sequence[Ticket], kind: str, once: str = "", **more: Any
) -> None:
    """Records an event for each ticket. `once` gives it an id, so that a repeat doesn't count."""
    reader_id = visit.profiled_id()
    ids = _ids_of(visit, {ticket.article for ticket in tickets})
    events.record_from_browser(
        [
            {
                "id": f"t{ticket.time:011x}-{ticket.signature(reader_id)}-{once}" if once else None,
                "reader_id": reader_id,
                "article_id": ids[ticket.article],
                "type": kind,
                "request_id": ticket.request_id or None,
                "position": ticket.position or None,
                "device": visit.device,
                **more,
            }
            for ticket in tickets
        ],
        visit.request.META.get("REMOTE_ADDR", ""),
    )


def _ids_of(visit: AppVisit, numbers: set[int]) -> dict[int, str]:
    """Returns the articles' ids, from the log for any that are too new to be in this process."""
    known = filter(None, map(visit.catalogue.articles.get, numbers))
    ids = {article.number: article.id for article in known if not article.is_stub}
    return ids | article_ids(unknown) if (unknown := numbers - ids.keys()) else ids
