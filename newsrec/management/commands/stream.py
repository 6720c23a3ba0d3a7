import signal
import threading
from typing import Any

from newsrec.management.base import HomeCommand


class Command(HomeCommand):
    help = "Fold events into the live counters as they arrive. `up` runs this."

    def handle(self, **options: Any) -> None:
        from newsrec.live import fold

        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        fold.run(stop)
