from typing import Any

from django.core.management.base import CommandParser

from newsrec.actions import keys
from newsrec.errors import UserError
from newsrec.management.base import HomeCommand
from newsrec.models import ApiKey, Role

NAME_LENGTH = 100


class Command(HomeCommand):
    help = "Create, list or revoke API keys."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="Print a new key. It is never shown again.")
        create.add_argument("name")
        create.add_argument("--role", choices=Role.values, default=Role.SERVER.value)
        actions.add_parser("list", help="List the keys that work.")
        actions.add_parser("revoke", help="Stop every key of this name.").add_argument("name")

    def handle(self, *, action: str, name: str = "", role: str = "", **options: Any) -> None:
        if action == "list":
            for key in ApiKey.objects.filter(revoked_at=None).order_by("id"):
                self.stdout.write(f"{key.name}\t{key.role}\t{key.created_at:%Y-%m-%d}")
        elif not name.strip() or len(name) > NAME_LENGTH or not name.isprintable():
            raise UserError(f"A key's name must be 1 to {NAME_LENGTH} printable characters.")
        elif action == "create":
            self.stdout.write(keys.create(name, role))
        elif count := keys.revoke(name):
            self.stdout.write(f"Revoked {count} named {name}.")
        else:
            raise UserError(f"No working key is named {name}. `newsrec key list` shows them all.")
