import signal
import threading
from typing import Any

from newsrec.management.base import HomeCommand


class Command(HomeCommand):
    help = "Watch for what calls for a notification, and deliver notifications. `up` runs this."

    def handle(self, **options: Any) -> None:
        from newsrec.push.courier import Courier
        from newsrec.push.watcher import Watcher, keep_going

        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        courier = threading.Thread(target=keep_going, args=("courier", Courier().step, stop))
        courier.start()
        keep_going("watcher", Watcher().step, stop)
        courier.join()
