from typing import Any

from django.core.management.base import CommandParser

from newsrec.actions import keys
from newsrec.errors import UserError
from newsrec.management.base import HomeCommand
from newsrec.models import ApiKey, Role
from newsrec.models.api_key import RATE_LIMIT, VISITOR_RATE_LIMIT
from newsrec.widget.origins import normal_origin
from newsrec.widget.tag import line_to_paste

NAME_LENGTH = 100
HIGHEST_RATE_LIMIT = 10**9
_FOR_PUBLIC_KEYS = ("origin", "rate_limit", "visitor_rate_limit")


class Command(HomeCommand):
    help = "Create, list or revoke API keys."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="Print a new key. It is never shown again.")
        create.add_argument("name")
        create.add_argument("--role", choices=Role.values, default=Role.SERVER.value)
        public = create.add_argument_group("with --role public, for the widget")
        public.add_argument(
            "--origin",
            action="extend",
            nargs="+",
            help="Where it works, such as https://www.example.com. Give one or more.",
        )
        public.add_argument(
            "--rate-limit",
            type=int,
            metavar="N",
            help=f"Requests a minute from all visitors together (default: {RATE_LIMIT}).",
        )
        public.add_argument(
            "--visitor-rate-limit",
            type=int,
            metavar="N",
            help=f"From one address (default: a tenth of that, up to {VISITOR_RATE_LIMIT}).",
        )
        actions.add_parser("list", help="List the keys that work.")
        actions.add_parser("revoke", help="Stop every key of this name.").add_argument("name")

    def handle(self, *, action: str, name: str = "", role: str = "", **options: Any) -> None:
        if action == "list":
            for key in ApiKey.objects.filter(revoked_at=None).order_by("id"):
                self.stdout.write("\t".join(_columns(key)))
        elif not name.strip() or len(name) > NAME_LENGTH or not name.isprintable():
            raise UserError(f"A key's name must be 1 to {NAME_LENGTH} printable characters.")
        elif action == "create":
            self._create(name, role, [options[option] for option in _FOR_PUBLIC_KEYS])
        elif count := keys.revoke(name):
            self.stdout.write(f"Revoked {count} named {name}.")
        else:
            raise UserError(f"No working key is named {name}. `newsrec key list` shows them all.")

    def _create(self, name: str, role: str, public: list[Any]) -> None:
        if role == Role.PUBLIC:
            key = keys.create(name, role, **_public_fields(*public))
            self.stdout.write(f"{line_to_paste(key)}\n{key}")
        elif any(value is not None for value in public):
            raise UserError("Only a key with --role public has origins and rate limits.")
        else:
            self.stdout.write(keys.create(name, role))


def _public_fields(
    origins: list[str] | None, in_all: int | None, for_one: int | None
) -> dict[str, Any]:
    if not origins:
        raise UserError("A public key needs its sites, as in --origin https://www.example.com.")
    in_all = RATE_LIMIT if in_all is None else in_all
    for_one = min(max(in_all // 10, 1), VISITOR_RATE_LIMIT) if for_one is None else for_one
    if not 1 <= for_one < in_all <= HIGHEST_RATE_LIMIT:
        raise UserError(
            f"--rate-limit must be from 2 to {HIGHEST_RATE_LIMIT:,}, "
            "and --visitor-rate-limit must be lower than it and at least 1."
        )
    listed = list(dict.fromkeys(map(normal_origin, origins)))
    return {"origins": listed, "rate_limit": in_all, "visitor_rate_limit": for_one}


def _columns(key: ApiKey) -> list[str]:
    columns = [key.name, key.role, f"{key.created_at:%Y-%m-%d}"]
    if key.role == Role.PUBLIC:
        limits = f"{key.rate_limit} a minute, {key.visitor_rate_limit} from one address"
        columns += [" ".join(key.origins), limits]
    return columns
