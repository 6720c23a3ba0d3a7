from typing import Any

from newsrec.management.base import HomeCommand, stop_signal


class Command(HomeCommand):
    help = "Deliver notifications to browsers and webhooks. `up` runs this."

    def handle(self, **options: Any) -> None:
        from newsrec.notifications.push.delivery import Deliverer
        from newsrec.storage.leased_loop import run_steps

        run_steps("courier", Deliverer().step, stop_signal())
