"""The form for writing an article."""

from typing import Any, cast

from django import forms
from django.http import HttpRequest

from newsrec.articles.editing import NEW
from newsrec.articles.fields import FIELDS, Field
from newsrec.articles.holds import given_value
from newsrec.base import clock
from newsrec.base.time import as_datetime, as_time
from newsrec.storage.mongo import Document
from newsrec.web.desk.editions import known_editions
from newsrec.web.desk.forms.fields import ColumnFormField, ColumnLinesField, DeskForm, MomentField
from newsrec.web.desk.rights import bound_to
from newsrec.web.desk.suggestions import suggesting
from newsrec_core.time import SECOND

_TIMES = [field.name for field in FIELDS if field.kind == "time"]
_SUGGESTED = {"category": "sections", "publisher": "publishers"}


class ArticleForm(DeskForm):
    """The article editor. It posts each field's initial value too, so only changes are written."""

    version = forms.IntegerField(widget=forms.HiddenInput)
    # The fields that this leaves out come last.
    field_order = (
        *("title", "summary", "body", "correction", "retraction"),
        *("id", "published_at", "updated_at", "expires_at", "kind", "access", "editions"),
        *("category", "publisher", "author", "tags"),
        *("story", "keywords", "url", "image_url", "language"),
    )
    MAIN = ("title", *(field.name for field in FIELDS if field.kind == "text" and field.rows > 1))

    def __init__(self, request: HttpRequest, data: Any, document: Document) -> None:
        super().__init__(data, initial=_as_shown(document))
        self.document = document
        editions = cast(ColumnLinesField, self.fields["editions"])
        editions.suggest(known_editions(request))
        if bound_to(request):
            editions.help_text = "One a line. Left empty, it is in all of yours."
        for name in ("id",) if document else ("correction", "retraction"):
            del self.fields[name]
        for name, field in self.fields.items():
            field.show_hidden_initial = bool(document) and name != "version"

    def changes(self) -> Document:
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name != "version"}
        times = {name: as_time(changed[name]) for name in _TIMES if changed.get(name)}
        if "published_at" in changed:
            times.setdefault("published_at", clock.now())
        return changed | times

    def differences(self) -> list[tuple[str, object, bool]]:
        """Lists the fields saved since it was opened: label, value, and if this form changed it."""
        found = []
        for field in self.visible_fields():
            opened = _text(self.data.get(field.html_initial_name))
            stored = field.field.prepare_value(field.initial)
            current = self.initial.get(field.name) if field.name in _TIMES else _text(stored)
            if field.field.has_changed(current, opened):
                found.append((str(field.label), stored, field.name in self.changed_data))
        return found


def _form_field(field: Field) -> forms.Field:
    options: dict[str, Any] = {"label": field.label or None, "help_text": field.help}
    if field.kind == "list":
        return ColumnLinesField(field, **options)
    options["required"] = field.required and field.name != "id"
    if field.kind == "time":
        return MomentField(**options)
    if field.kind == "choice":
        labels = field.choice_labels or map(str.capitalize, field.choices)
        choices = [("", "Not said"), *zip(field.choices, labels, strict=True)]
        return forms.TypedChoiceField(choices=choices, empty_value=None, **options)
    if field.name in _SUGGESTED:
        options["widget"] = suggesting(_SUGGESTED[field.name])
    return ColumnFormField(field, field.rows, **options)


ArticleForm.base_fields |= {field.name: _form_field(field) for field in FIELDS if field.on_form}


def _as_shown(document: Document) -> Document:
    shown: Document = {field.name: given_value(document, field.name) for field in FIELDS}
    for name in _TIMES:
        if (time := shown[name]) is not None:
            shown[name] = as_datetime(time // SECOND * SECOND)
    return shown | {"version": document.get("version", NEW)}


def _text(value: object) -> str:
    return "" if value is None else str(value).replace("\r\n", "\n").strip()
