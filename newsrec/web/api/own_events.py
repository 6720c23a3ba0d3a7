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
from newsrec.web.api.reader_tokens import ReaderToken
from newsrec.web.app.reports import LONGEST_DWELL_SECONDS

EVENTS_A_REQUEST = 20  # a longer list counts as several requests, so no reader can fill the log


def check_own(token: ReaderToken, events: Sequence[Event]) -> None:
    """Refuses a list with another reader's event, and counts it against the reader's limit."""
    for event in events:
        token.require_own(event["reader_id"])
    if more := max(len(events) - 1, 0) // EVENTS_A_REQUEST:
        with suppress(RedisError):
            rate_limit.count_reader(token.reader_id, more)


def record_own(request: Request, events: Sequence[Event]) -> Outcome:
    """Records events as of now, under the crowd weight."""
    now, address = clock.now(), request.META.get("REMOTE_ADDR", "")
    return record_from_browser([_as_stored(event, now) for event in events], address)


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
