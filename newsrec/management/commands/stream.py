from typing import Any

from newsrec.management.base import HomeCommand
from newsrec.ops.runtime import loops


class Command(HomeCommand):
    help = "Apply events to the counters and headline tests, and trigger pushes, as `up` does."

    def handle(self, **options: Any) -> None:
        loops.run(loops.stream)
