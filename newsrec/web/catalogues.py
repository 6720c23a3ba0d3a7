"""Brings the translations' catalogues up to date with the code, and compiles them.

Run `python -m newsrec.web.catalogues` in a clone. It needs GNU gettext.
"""

import os
from contextlib import chdir
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import makemessages
from django.utils.translation import to_locale

_ROOT = Path(__file__).parents[2]


class _Extraction(makemessages.Command):
    # The stages can't import gettext, so their reasons are found by the name of the type.
    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=Reason:2"]


def update() -> None:
    locales = [to_locale(code) for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
    with chdir(_ROOT):
        options = ("--no-location", "--no-obsolete", "--no-wrap")
        call_command(_Extraction(), *options, "--ignore=tests", "--ignore=build", locale=locales)
    with chdir(_ROOT / "newsrec"):
        call_command("compilemessages", locale=locales)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
    django.setup()
    update()
