from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from newsrec.base import clock
from newsrec.base.config import config
from newsrec.management.base import HomeCommand
from newsrec.management.progress import say

SAMPLE = 5  # readers


class Command(HomeCommand):
    help = "Show the SQL rule, or check one and preview what it gives. Nothing is stored."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=("show", "check"))
        parser.add_argument("file", nargs="?", type=Path, help="By default, the rule in use.")
        parser.add_argument(
            "--reader", action="append", metavar="ID", help="Whose list to show; may be repeated."
        )

    def setup_context(self, options: dict[str, Any]) -> AbstractContextManager[None]:
        return nullcontext() if options["action"] == "show" else super().setup_context(options)

    def handle(self, *, action: str, file: Path | None, **options: Any) -> None:
        from newsrec.exports.card_columns import with_cards
        from newsrec.offline.sql_rule import on_site
        from newsrec.offline.sql_rule.rule import SqlRule
        from newsrec.pages import audience
        from newsrec.pages.batch_site import OfflineSite
        from newsrec.storage.reader_lists import PARTS

        rule = SqlRule.read(file)
        if action == "show":
            self.stdout.write(rule.sql)
            return
        site = OfflineSite.as_of(clock.now())
        reader_ids = options["reader"] or audience.admitted(audience.everyone())[:SAMPLE]
        picks = next(on_site.picks(rule, site, reader_ids, config().offline.rule_top))
        picks = with_cards(picks, site)
        shown = picks.select("reader_id", "article_id", "score", *PARTS, "title")
        self.stdout.write(shown.write_csv(separator="\t", float_precision=2))
        say(f"{rule.path} works. Readers tried: {len(reader_ids)}.")
