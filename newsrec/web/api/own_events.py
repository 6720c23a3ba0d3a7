"""Records the events that come with a reader's token. They are a browser's, and not trusted."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from secrets import token_hex

import orjson
from redis import RedisError
from rest_framework.request import Request

from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.crowd.weights import Event
from newsrec.pages.events import record_from_browser
from newsrec.web.api import rate_limit
from newsrec.web.api.access import may_show
from newsrec.web.api.base import ready_site
from newsrec.web.api.reader_tokens import ReaderToken
from newsrec.web.app.reports import LONGEST_DWELL_SECONDS

EVENTS_A_REQUEST = 20  # a longer list counts as several requests, so no reader can fill the log


def record_own(request: Request, token: ReaderToken, events: Sequence[Event]) -> Outcome:
    """Records events as of now, under the crowd weight. Those of unknown articles are skipped."""
    for event in events:
        token.require_own(event["reader_id"])
    if more := max(len(events) - 1, 0) // EVENTS_A_REQUEST:
        with suppress(RedisError):
            rate_limit.count_reader(token.reader_id, more)
    catalogue, now = ready_site(request).snapshot.catalogue, clock.now()
    rows = [
        _as_stored(event, now)
        for event in events
        if (article := catalogue.articles.get(catalogue.number_of.get(event["article_id"], 0)))
        and may_show(request, article)
    ]
    return record_from_browser(rows, request.META.get("REMOTE_ADDR", ""))


def _as_stored(event: Event, now: int) -> Event:
    """Returns the event under an id that only its reader can make, and that a retry makes again."""
    given = event.get("id") or event.get("time")
    fact = event["reader_id"], event["article_id"], event["type"], given or token_hex(16)
    seconds = event.get("dwell_seconds")
    return {
        **event,
        "id": "token:" + blake2b(orjson.dumps(fact), digest_size=16).hexdigest(),
        "time": now,
        "dwell_seconds": seconds and min(seconds, LONGEST_DWELL_SECONDS),
    }
