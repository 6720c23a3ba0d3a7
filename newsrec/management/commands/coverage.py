from typing import Any

from newsrec.base.time import format_time
from newsrec.management.base import HomeCommand
from newsrec.ops.runtime.installation import Store
from newsrec_core.time import DAY

DAYS = 60
HEADINGS = (
    "day",
    "pages",
    "articles served",
    "of new articles",
    "top ten's slots",
    "effective served",
    "effective read",
)


class Command(HomeCommand):
    help = "Show, by day, how widely pages and reads were spread over the articles."

    def only_reads(self, options: dict[str, Any]) -> Store | None:
        return "mongodb"

    def handle(self, **options: Any) -> None:
        from newsrec.reports import coverage_store

        self.stdout.write("\t".join(HEADINGS))
        for day in coverage_store.latest(DAYS):
            served = day["served"]
            columns = (
                format_time(day["_id"] * DAY)[:10],
                f"{day['pages']}",
                f"{served['articles']}",
                f"{served['coverage']:.0%}",
                f"{served['leaders']:.0%}",
                f"{served['effective']:.0f}",
                f"{day['read']['effective']:.0f}",
            )
            self.stdout.write("\t".join(columns))
