from threading import Thread
from typing import Any

from newsrec.management.base import HomeCommand, stop_signal


class Command(HomeCommand):
    help = "Fold events into the live counters, and cue notifications. `up` runs this."

    def handle(self, **options: Any) -> None:
        from newsrec.notifications.push.steps import keep_going
        from newsrec.notifications.push.watcher import Watcher
        from newsrec.pages import fold

        stop = stop_signal()
        watcher = Thread(target=keep_going, args=("watcher", Watcher().step, stop), daemon=True)
        watcher.start()
        fold.run(stop)
        watcher.join()
