from threading import Thread
from typing import Any

from newsrec.management.base import HomeCommand, stop_signal


class Command(HomeCommand):
    help = "Apply events to the live counters, and trigger notifications. `up` runs this."

    def handle(self, **options: Any) -> None:
        from newsrec.notifications.push.watcher import Watcher
        from newsrec.pages import stream
        from newsrec.storage.leased_loop import run_steps

        stop = stop_signal()
        watcher = Thread(target=run_steps, args=("watcher", Watcher().step, stop), daemon=True)
        watcher.start()
        stream.run(stop)
        watcher.join()
