from typing import Any

from newsrec.management.base import HomeCommand, stop_signal


class Command(HomeCommand):
    help = "Deliver notifications to browsers and webhooks. `up` runs this."

    def handle(self, **options: Any) -> None:
        from newsrec.notifications.push.courier import Courier
        from newsrec.notifications.push.steps import keep_going

        keep_going("courier", Courier().step, stop_signal())
