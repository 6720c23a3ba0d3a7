from typing import Any

from newsrec.management.base import HomeCommand
from newsrec.ops.runtime import loops


class Command(HomeCommand):
    help = "Deliver notifications to browsers and webhooks, as `up` does."

    def handle(self, **options: Any) -> None:
        loops.run(loops.courier)
