"""The settings that are also options of `up`."""

from argparse import ArgumentError, ArgumentParser
from collections.abc import Mapping, Sequence
from contextlib import suppress

from newsrec.base.config import config, override

_PLACEHOLDERS = {
    "port": "N",
    "workers": "N",
    "host": "ADDRESS",
    "public_url": "URL",
    "path_prefix": "PATH",
    "trusted_proxies": "A,B",
}


def add_to(parser: ArgumentParser, meanings: Mapping[str, str]) -> None:
    for name, placeholder in _PLACEHOLDERS.items():
        option = f"--{name.replace('_', '-')}"
        parser.add_argument(option, metavar=placeholder, help=meanings.get(name))


def adopt(arguments: Sequence[str]) -> None:
    """Makes these options the settings. Call it before Django's set-up, which derives its own."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    add_to(parser, {})
    with suppress(ArgumentError):  # which the command's own parser reports
        given = vars(parser.parse_known_args(arguments)[0])
        override({name: text for name, text in given.items() if text is not None})
    config()  # which refuses a bad value
