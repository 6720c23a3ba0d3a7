"""The counter subscriber: one process's copy of the counters, kept current by the signal feed."""

import threading

from newsrec.storage import signal_feed
from newsrec.storage.signal_feed import Delta, LogMark
from newsrec_core.counters import Counters


class CounterSubscriber:
    def __init__(self) -> None:
        self.mark = LogMark()
        self.counters = Counters()
        self._recount: bytes | None = None
        self.lock = threading.RLock()  # held by whoever adds to the counters or makes room in them

    def catch_up(self) -> None:
        head, recount = signal_feed.head_and_recount()
        if recount != self._recount:
            self.mark, self.counters = signal_feed.checkpoint()
            self._recount = recount
        if head == self.mark:
            return
        deltas = _unbroken_deltas_after(self.mark)
        if not deltas or not deltas[-1].mark.covers(head):
            self.mark, self.counters = signal_feed.checkpoint()
            deltas = _unbroken_deltas_after(self.mark)
        for delta in deltas:
            self.apply(delta)

    def apply(self, delta: Delta) -> None:
        with self.lock:
            self.counters.add(delta.signals)
            self.mark = delta.mark


def _unbroken_deltas_after(mark: LogMark) -> list[Delta]:
    """Returns the deltas after a mark, up to any gap left by trimming or by a large batch."""
    deltas = []
    for delta in signal_feed.deltas_after(mark):
        if delta.after != mark:
            break
        deltas.append(delta)
        mark = delta.mark
    return deltas
