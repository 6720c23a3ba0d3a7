"""Every text that a reader can meet is translated, in the compiled catalogues that are shipped."""

import ast
import gettext
import re
import tomllib
from functools import cache
from pathlib import Path

import pytest
from django.conf import settings
from django.utils.translation import templatize, to_locale

ROOT = Path(__file__).parents[2]
PACKAGES = ("newsrec", "recall", "ranking", "hotlist", "coldstart", "exposure")
TRANSLATED = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
# Each marking function, with the places of the arguments that make its catalogue's key.
MARKERS = {"_": [0], "gettext": [0], "gettext_lazy": [0], "ngettext": [0], "pgettext": [0, 1]}
MARKERS |= {"Reason": [1]}
MARKED = re.compile(r"gettext|Reason\(")
TEXT = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
CALL = re.compile(rf"\b(?:_|[np]?gettext)\({TEXT}(?:, {TEXT})?")
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[a-z]|\{\w*\}")
COUNTS = {"%(count)d", "%(count)s"}


def sources():
    for package in PACKAGES:
        for path in (ROOT / package).rglob("*.py"):
            if MARKED.search(source := path.read_text("utf-8")):
                yield source
    for path in (ROOT / "newsrec/web/app/templates").rglob("*.*"):
        yield from (f"{call})" for call in CALL.findall(templatize(path.read_text("utf-8"))))


@cache
def messages():
    """Returns each marked text's key, and whether it has plural forms."""
    found = {}
    for node in (node for source in sources() for node in ast.walk(ast.parse(source))):
        if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in MARKERS:
            texts = [each for place, each in enumerate(node.args) if place in MARKERS[name]]
            if texts and all(isinstance(each, ast.Constant) for each in texts):
                found["\x04".join(each.value for each in texts)] = name == "ngettext"
    return found


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_text_is_translated_with_its_placeholders_and_in_every_plural_form(language):
    catalogue = gettext.translation("django", settings.LOCALE_PATHS[0], [to_locale(language)])
    forms = {catalogue.plural(count): count for count in range(200)}  # each one's largest count
    wrong = []
    assert len(messages()) > 250
    for text, is_plural in messages().items():
        for key in [(text, form) for form in forms] if is_plural else [text]:
            words = catalogue._catalog.get(key)
            # A form for none, one or two alone may say so without a figure.
            optional = COUNTS if is_plural and forms[key[1]] <= 2 else set()
            wanted, given = (set(PLACEHOLDER.findall(each or "")) for each in (text, words))
            if not words or not wanted - optional <= given <= wanted:
                wrong.append(key)
    assert wrong == []


def test_the_widget_has_all_its_wording_in_every_language():
    tables = tomllib.loads((ROOT / "newsrec/web/widget/headings.toml").read_text("utf-8"))
    names = {language: set(table) for language, table in tables.items()}
    assert names == {code.partition("-")[0]: names["en"] for code, _ in settings.LANGUAGES}
