from typing import Any

from django.core.management.base import CommandParser

from newsrec.audit.entries import COMMAND_LINE
from newsrec.base.time import format_time
from newsrec.management.base import HomeCommand
from newsrec.ops.runtime.installation import Store


class Command(HomeCommand):
    help = "List the ranker's models, or go back to the one before. `job model` trains one."

    def only_reads(self, options: dict[str, Any]) -> Store | None:
        return "mongodb" if options["action"] == "list" else None

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=("list", "rollback"))

    def handle(self, *, action: str, **options: Any) -> None:
        if action == "list":
            self._list()
            return
        from newsrec.storage import refresh_barrier
        from newsrec.training.rollback import roll_back

        version = roll_back(COMMAND_LINE)
        refresh_barrier.wait_for_refresh()
        self.stdout.write(f"Model {version} serves." if version else "The weighted score serves.")

    def _list(self) -> None:
        from newsrec.storage import rankers

        serving = rankers.serving_version()
        if serving is None:
            self.stdout.write("The weighted score serves.")
        for record in rankers.records():
            status = "replaced" if record["status"] == rankers.LIVE else record["status"]
            columns = (
                str(record["_id"]),
                "serving" if record["_id"] == serving else status,
                format_time(record["trained_at"] // 1000 * 1000),
                f"{record['examples']:,} clicks",
                f"{record['score']:.3f} against {record['serving_score']:.3f}",
            )
            self.stdout.write("\t".join(columns))
