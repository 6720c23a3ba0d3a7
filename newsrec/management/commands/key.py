from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandParser
from django.utils.timezone import localtime

from newsrec.audit.entries import COMMAND_LINE
from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.management.base import HomeCommand
from newsrec.management.progress import say
from newsrec.models import ApiKey, Role
from newsrec.models.api_key import RATE_LIMIT, VISITOR_RATE_LIMIT
from newsrec.ops.runtime.installation import Store, running_since
from newsrec.web.widget.origins import normal_origin
from newsrec.web.widget.tag import line_to_paste

NAME_LENGTH = 100


class Command(HomeCommand):
    help = "Create, list, limit or revoke API keys."

    def may_make_site(self, options: dict[str, Any]) -> bool:
        return bool(options["action"] == "create")

    def only_reads(self, options: dict[str, Any]) -> Store | None:
        return "sql" if options["action"] == "list" else None

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="Print a new key. It is never shown again.")
        create.add_argument("name")
        create.add_argument("--role", choices=Role.values, default=Role.SERVER.value)
        create.add_argument(
            "--origin",
            action="extend",
            nargs="+",
            help="Where a public key works, such as https://www.example.com. Give one or more.",
        )
        create.add_argument(
            "--edition",
            action="append",
            metavar="NAME",
            help="An edition whose articles alone the key sees and changes. It repeats.",
        )
        create.add_argument(
            "--ghost",
            action="store_true",
            help="Print a target URL and a secret for Ghost's webhooks, in place of the key.",
        )
        _add_limits(create)
        actions.add_parser("list", help="List the keys that work.")
        limit = actions.add_parser("limit", help="Set the limits of every key of this name.")
        limit.add_argument("name")
        _add_limits(limit)
        actions.add_parser("revoke", help="Stop every key of this name.").add_argument("name")

    def handle(self, *, action: str, name: str = "", **options: Any) -> None:
        if action == "list":
            self._list()
            return
        from newsrec.accounts import keys

        rates = options.get("rate_limit"), options.get("visitor_rate_limit")
        if not name.strip() or len(name) > NAME_LENGTH or not name.isprintable():
            raise UserError(f"A key's name must be 1 to {NAME_LENGTH} printable characters.")
        if action == "create":
            role = options["role"]
            create = self._create_for_ghost if options["ghost"] else self._create
            fields = {"editions": options["edition"], **keys.limits(role, *rates)}
            create(name, role, options["origin"], fields)
        elif not (named := ApiKey.objects.filter(name=name, revoked_at=None)):
            raise UserError(f"No working key is named {name}. `newsrec key list` shows them all.")
        elif action == "limit":
            keys.limit(COMMAND_LINE, named, *rates)
            self._list(name=name)
        else:
            self.stdout.write(f"Revoked {keys.revoke(name)} named {name}.")

    def _list(self, **only: str) -> None:
        for key in ApiKey.objects.filter(revoked_at=None, **only).order_by("id"):
            self.stdout.write("\t".join(_columns(key)).rstrip())

    def _create(
        self, name: str, role: str, origins: list[str] | None, fields: dict[str, Any]
    ) -> None:
        from newsrec.accounts import keys

        if role == Role.PUBLIC:
            key = keys.create(name, role, origins=_normal(origins), **fields)
            self.stdout.write(f"{line_to_paste(_address(), key)}\n{key}")
        elif origins:
            raise UserError("Only a key with --role public has origins.")
        else:
            self.stdout.write(keys.create(name, role, **fields))

    def _create_for_ghost(
        self, name: str, role: str, origins: list[str] | None, fields: dict[str, Any]
    ) -> None:
        from newsrec.accounts import keys

        if role != Role.SERVER or origins:
            raise UserError("A key for Ghost takes neither --role nor --origin.")
        key = ApiKey.objects.get(digest=ApiKey.digest_of(keys.create(name, role, **fields)))
        self.stdout.write(f"{_address()}api/v1/hooks/ghost\n{keys.signing_secret(key)}")


def _address() -> str:
    """Returns the site's address, with a remark if `up` may yet be given another."""
    if not config().public_url and running_since(config()) is None:
        say(f"The site isn't running, so this assumes that it will be at {config().address}")
    return config().address


def _add_limits(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rate-limit",
        type=int,
        metavar="N",
        help=f"Requests a minute (default: no limit, or {RATE_LIMIT} for a public key).",
    )
    parser.add_argument(
        "--visitor-rate-limit",
        type=int,
        metavar="N",
        help=f"A public key's, from one address (default: a tenth, up to {VISITOR_RATE_LIMIT}).",
    )


def _normal(origins: list[str] | None) -> list[str]:
    if not origins:
        raise UserError("A public key needs its sites, as in --origin https://www.example.com.")
    return list(dict.fromkeys(map(normal_origin, origins)))


def _columns(key: ApiKey) -> list[str]:
    limits = f"{key.rate_limit} a minute" if key.rate_limit else ""
    if key.role == Role.PUBLIC:
        limits += f", {key.visitor_rate_limit} from one address"
    more = " ".join(key.origins), limits, ", ".join(key.editions)
    return [key.name, key.role, f"{localtime(key.created_at):%Y-%m-%d}", *more]
