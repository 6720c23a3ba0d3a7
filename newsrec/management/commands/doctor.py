from typing import Any

from django.core.management.base import CommandParser

from newsrec.base.config import config
from newsrec.management import base
from newsrec.ops.doctor.findings import report


class Command(base.Command):
    help = "Find what is wrong with this installation, and say how to fix it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="Print the findings as JSON.")

    def handle(self, **options: Any) -> None:
        from newsrec.ops.doctor.examination import examine

        report(examine(config()), as_json=options["json"])
