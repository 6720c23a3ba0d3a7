"""One process's copy of the counters, kept up with the signal feed."""

import threading

from newsrec.storage import signal_feed
from newsrec.storage.signal_feed import Delta, Mark
from newsrec_core.counters import Counters


class Follower:
    def __init__(self) -> None:
        self.mark = Mark()
        self.counters = Counters()
        self.lock = threading.RLock()  # held by whoever adds to the counters or makes room in them

    def catch_up(self) -> None:
        if signal_feed.head() == self.mark:
            return
        deltas = signal_feed.deltas_after(self.mark)
        if not deltas or deltas[0].after != self.mark:
            self.mark, self.counters = signal_feed.checkpoint()
            deltas = signal_feed.deltas_after(self.mark)
        for delta in deltas:
            if delta.after != self.mark:
                break  # a large batch went straight into a checkpoint, which the next call loads
            self.apply(delta)

    def apply(self, delta: Delta) -> None:
        with self.lock:
            self.counters.add(delta.signals)
            self.mark = delta.mark
