"""The fields of an article that editors hold, as the desk shows them."""

from typing import NamedTuple

from newsrec.articles import holds
from newsrec.files.columns import ARTICLES
from newsrec.storage.mongo import Document
from newsrec.web.desk.differences import differences
from newsrec.web.desk.forms.articles import ArticleForm
from newsrec.web.desk.templatetags.desk import exactly


class HeldField(NamedTuple):
    name: str
    label: str
    source_value: str  # what letting go would put back; empty if the value would stay


def held_fields(document: Document) -> list[HeldField]:
    held = document.get("held", {})
    return [
        HeldField(name, _label(name), _source_value(document, name))
        for name in holds.FIELDS
        if name in held
    ]


def _label(name: str) -> str:
    if name == "withdrawn_at":
        return "Withdrawal"
    return str(ArticleForm.base_fields[name].label or name.capitalize())


def _source_value(document: Document, name: str) -> str:
    theirs, ours = document["held"][name], holds.given_value(document, name)
    if theirs is None or theirs == ours:
        return ""
    if ARTICLES[name].kind == "time":
        return exactly(theirs)
    [difference] = differences({name: theirs}, {name: ours})
    return difference.before
