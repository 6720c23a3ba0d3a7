from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandParser

from newsrec.accounts import admin_account
from newsrec.audit.entries import COMMAND_LINE, Kind
from newsrec.base.config import config
from newsrec.management.base import HomeCommand
from newsrec.web.app import known_browsers


class Command(HomeCommand):
    help = "Give the admin a new random password and end any lockout, with `admin reset-password`."

    def may_make_site(self, options: dict[str, Any]) -> bool:
        return True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["reset-password"])

    def handle(self, *args: Any, **options: Any) -> None:
        password = admin_account.reset_password()
        COMMAND_LINE.did("reset the password of", Kind.PERSON, admin_account.USERNAME)
        self.stderr.write(f"The new password of {admin_account.USERNAME}:", style_func=str)
        self.stdout.write(password)
        token = known_browsers.new_token(User.objects.get(username=admin_account.USERNAME))
        link = f"{config().address}desk/login/?{known_browsers.LINK_OPTION}={token}"
        self.stderr.write(f"If others keep guessing at it, sign in at {link}", style_func=str)
