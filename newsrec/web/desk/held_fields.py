"""The fields of an article that editors hold, as the desk shows them."""

from typing import NamedTuple

from django.forms.utils import pretty_name

from newsrec.articles import holds
from newsrec.articles.fields import FIELDS, Field
from newsrec.storage.mongo import Document
from newsrec.web.desk.differences import differences
from newsrec.web.desk.templatetags.desk import exactly


class HeldField(NamedTuple):
    name: str
    label: str
    source_value: str  # what letting go would put back; empty if the value would stay


def held_fields(document: Document) -> list[HeldField]:
    return [
        HeldField(each.name, each.label or pretty_name(each.name), _source_value(document, each))
        for each in FIELDS
        if each.name in holds.names_held(document)
    ]


def _source_value(document: Document, field: Field) -> str:
    theirs, ours = document["held"][field.name], holds.given_value(document, field.name)
    has_own_markup = document["held"].get("body_html") != document.get("body_html")
    if field.name == "body" and theirs and theirs == ours and has_own_markup:
        return "the same words, with the source’s own links and emphasis"
    if theirs is None or theirs == ours:
        return ""
    if field.kind == "time":
        return exactly(theirs)
    [difference] = differences({field.name: theirs}, {field.name: ours})
    return difference.before
