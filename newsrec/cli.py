"""The `newsrec` command: Django's command runner, with the product's help and version."""

import os
import signal
import sys
from pathlib import Path

import django
from django.core import management

from newsrec import __version__
from newsrec.base import garbage, memory
from newsrec.base.config import SETTINGS_FILE, config, enter_demo, override, policy
from newsrec.base.errors import UserError
from newsrec.base.home import Home, new_secret_key
from newsrec.ops.doctor.findings import fault, report
from newsrec.ops.runtime import existing_site, running_address, up_options

INTERRUPTED, TERMINATED = 130, 143
# Django's own commands that work on a site's database, and can't begin one.
_NEED_A_SITE = {"changepassword", "clearsessions", "dbshell", "dumpdata", "showmigrations"}
_OVERVIEW: tuple[list[str], ...] = ([], ["--help"], ["-h"], ["help"])
_LISTS = (["coverage"], ["feed", "list"], ["key", "list"], ["model", "list"])


def main() -> None:
    settings = "quick_settings" if _only_prints(sys.argv[1:]) else "settings"
    os.environ["DJANGO_SETTINGS_MODULE"] = f"newsrec.{settings}"
    garbage.collect_less_often()
    memory.share_one_heap()
    # So that a command which is stopped, as by `timeout` or systemd, removes its partial files.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(TERMINATED))
    try:
        _run(sys.argv[1:])
    except UserError as error:
        sys.exit(f"newsrec: {error}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _only_prints(arguments: list[str]) -> bool:
    """Says whether the arguments ask for a list, or for the help of newsrec's own commands."""
    if arguments in _OVERVIEW or arguments[:2] in _LISTS:
        return True
    own = management.find_commands(str(Path(__file__).with_name("management")))
    return arguments[0] in own and arguments[-1] in ("--help", "-h")


def _run(arguments: list[str]) -> None:
    if arguments in (["--version"], ["version"]):
        print(f"newsrec {__version__}")
        return
    if arguments[:1] == ["demo"]:
        enter_demo()
    _check_settings(arguments)
    if arguments[:1] in (["up"], ["demo"]):
        up_options.adopt(arguments[1:])
    else:
        running_address.adopt()
    _keep_django_from_making_a_home(arguments)
    if arguments in _OVERVIEW:
        print(_overview())
    else:
        management.execute_from_command_line(["newsrec", *arguments])


def _check_settings(arguments: list[str]) -> None:
    """Reports a bad setting now, rather than in whichever process first needs it."""
    try:
        config()
        policy()
    except UserError as error:
        if arguments[:1] == ["doctor"]:  # Django, and so the command, can't start
            fix = f"Correct it, in the environment or in the home's {SETTINGS_FILE}."
            report([fault("settings", str(error), fix)], as_json="--json" in arguments)
        raise


def _keep_django_from_making_a_home(arguments: list[str]) -> None:
    if _NEED_A_SITE.intersection(arguments[:1]) and "--help" not in arguments:
        existing_site.check_home(config())
    has_secret = config().secret_key or os.access(Home(config().home).secret_file, os.F_OK)
    if arguments[:1] == ["check"] and not has_secret:
        override({"secret_key": new_secret_key()})  # as good as the one that the site will make


def _overview() -> str:
    django.setup()
    names = sorted(name for name, app in management.get_commands().items() if app == "newsrec")
    width = max(map(len, names))
    return "\n".join(
        [
            "usage: newsrec COMMAND [OPTIONS]",
            "",
            "A news recommender that a publisher runs itself.",
            "",
            "commands:",
            *(f"  {name:{width}}  {_summary(name)}" for name in names),
            "",
            "`newsrec COMMAND --help` describes one. `newsrec help --commands` adds Django's own.",
            f"Data is kept in {config().home}; set NEWSREC_HOME to use another folder.",
        ]
    )


def _summary(name: str) -> str:
    return management.load_command_class("newsrec", name).help.partition("\n")[0]
