"""Sums up what the log has gained, for the desk. It runs each minute."""

from time import monotonic

from newsrec.reports import tail
from newsrec.storage import exposure_queue
from newsrec.storage.log import events, exposures
from newsrec.storage.signal_feed import LogMark

TURN_SECONDS = 50


def catch_up(time: int) -> str:
    deadline, before = monotonic() + TURN_SECONDS, tail.mark()
    last_event = events.last_sequence()
    exposure_queue.drain()  # so that no read is counted before the page that led to it is there
    until = LogMark(last_event, exposures.last_sequence())
    while (more := tail.step(until)) and monotonic() < deadline:
        pass
    after = tail.mark()
    done = (
        f"{after.events - before.events:,} events and {after.exposures - before.exposures:,} pages"
    )
    return f"{done} summed up, with more to do" if more else f"{done} summed up"
