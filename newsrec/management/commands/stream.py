from threading import Thread
from typing import Any

from newsrec.management.base import HomeCommand, stop_signal


class Command(HomeCommand):
    help = "Apply events to the counters and headline tests, and trigger pushes. `up` runs this."

    def handle(self, **options: Any) -> None:
        from newsrec.headlines.watcher import HeadlineWatcher
        from newsrec.notifications.push.watcher import Watcher
        from newsrec.pages import stream
        from newsrec.storage.leased_loop import run_steps

        stop = stop_signal()
        steps = {"watcher": Watcher().step, "headline watcher": HeadlineWatcher().step}
        threads = [
            Thread(target=run_steps, args=(*each, stop), daemon=True) for each in steps.items()
        ]
        for thread in threads:
            thread.start()
        stream.run(stop)
        for thread in threads:
            thread.join()
