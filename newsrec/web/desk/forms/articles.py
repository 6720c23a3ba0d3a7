"""The form for writing an article."""

from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict

from newsrec.articles import timing
from newsrec.articles.editing import NEW
from newsrec.articles.fields import FIELDS, Field
from newsrec.articles.holds import given_value
from newsrec.base import clock, picture_addresses
from newsrec.base.time import as_datetime, as_time
from newsrec.storage import pictures
from newsrec.storage.mongo import Document
from newsrec.web.desk.editions import known_editions
from newsrec.web.desk.forms import body
from newsrec.web.desk.forms.fields import ColumnFormField, ColumnLinesField, DeskForm, MomentField
from newsrec.web.desk.forms.pictures import PictureField
from newsrec.web.desk.rights import bound_to
from newsrec.web.desk.suggestions import suggesting
from newsrec_core.time import SECOND

_TIMES = [field.name for field in FIELDS if field.kind == "time"]
_NO_COLUMNS = {"version", "picture", "remove_picture"}
_SUGGESTED = {"category": "sections", "publisher": "publishers"}


class ArticleForm(DeskForm):
    """The article editor. It posts each field's initial value too, so only changes are written."""

    version = forms.IntegerField(widget=forms.HiddenInput)
    # These two come before `image_url`, which they fill in.
    remove_picture = forms.BooleanField(required=False, label="Remove this picture")
    picture = PictureField()
    # The fields that this leaves out come last.
    field_order = (
        *("title", "summary", "body", "correction", "retraction"),
        *("remove_picture", "picture", "image_url", "image_alt"),
        *("id", "published_at", "updated_at", "expires_at", "kind", "access", "editions"),
        *("category", "publisher", "author", "tags"),
        *("story", "keywords", "url", "language"),
    )
    MAIN = ("title", *(field.name for field in FIELDS if field.kind == "text" and field.rows > 1))

    def __init__(
        self, request: HttpRequest, data: Any, document: Document, files: Any = None
    ) -> None:
        super().__init__(data and data.copy(), files, initial=_as_shown(document))
        self.document = document
        editions = cast(ColumnLinesField, self.fields["editions"])
        editions.suggest(known_editions(request))
        if bound_to(request):
            editions.help_text = "One a line. Left empty, it is in all of yours."
        for name in ("id",) if document else ("correction", "retraction"):
            del self.fields[name]
        if document.get("correction"):
            advice = "To mend this one instead, press “Reword or remove” on the article’s page."
            self.fields["correction"].help_text += f" {advice}"
        for name, field in self.fields.items():
            field.show_hidden_initial = bool(document) and name not in _NO_COLUMNS
        for name in (*self.MAIN, "image_alt"):
            if name in self.fields:
                self.fields[name].widget.attrs["dir"] = "auto"

    @property
    def media(self) -> forms.Media:
        return cast(forms.Media, body.EDITOR_MEDIA)

    def clean_remove_picture(self) -> None:
        if self.cleaned_data["remove_picture"] and not self.files:
            self._fill_in(image_url="", image_alt="", remove_picture="")

    def clean_picture(self) -> None:
        if path := self.cleaned_data["picture"]:
            self._fill_in(image_url=path, remove_picture="")

    def _fill_in(self, **values: str) -> None:
        """Sets fields as if they had been typed, so that a form which comes back still has them."""
        for name, value in values.items():
            cast(QueryDict, self.data)[name] = value

    def clean_image_url(self) -> str | None:
        url = picture_addresses.as_stored(self.cleaned_data["image_url"])
        is_new = url != self.document.get("image_url")
        if url and is_new and picture_addresses.is_uploaded(url) and not pictures.get(url):
            raise ValidationError("This picture is no longer stored. Choose its file again.")
        return url

    def picture_shown(self) -> str | None:
        """Returns the address of the picture that saving would keep, if it is a valid one."""
        if "image_url" in self.errors:
            return None
        return (self.cleaned_data if self.is_bound else self.initial).get("image_url")

    def clean(self) -> None:
        if "body" in self.changed_data and "body" in self.cleaned_data:
            try:
                self.cleaned_data["body"] = body.columns_of(self.cleaned_data["body"])
            except ValidationError as error:
                self.add_error("body", error)
        if self.errors:
            self._check_times()

    def _check_times(self) -> None:
        """Names the fault that saving would find in the times, so that all are shown at once."""
        rows = {"": self.changes() | {"id": ""}}
        editor = timing.Writer.EDITOR
        if causes := timing.faults(rows, {"": self.document}, rows, clock.now(), editor):
            self.add_error("expires_at", str(timing.NeverShown(causes)))

    def changes(self) -> Document:
        columns = self.cleaned_data.keys() - _NO_COLUMNS
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name in columns}
        changed |= changed.pop("body", {})
        times = {name: as_time(changed[name]) for name in _TIMES if changed.get(name)}
        if "published_at" in changed:
            times.setdefault("published_at", clock.now())
        return changed | times

    def differences(self) -> list[tuple[str, object, bool]]:
        """Lists the fields saved since it was opened: label, value, and if this form changed it."""
        found = []
        for field in (each for each in self if each.name not in _NO_COLUMNS):
            opened = _text(self.data.get(field.html_initial_name))
            stored = field.field.prepare_value(field.initial)
            current = self.initial.get(field.name) if field.name in _TIMES else _text(stored)
            if field.field.has_changed(current, opened):
                shown = body.words_in(stored) if field.name == "body" else stored
                found.append((str(field.label), shown, field.name in self.changed_data))
        return found


def _form_field(field: Field) -> forms.Field:
    options: dict[str, Any] = {"label": field.label or None, "help_text": field.help}
    if field.kind == "list":
        return ColumnLinesField(field, **options)
    options["required"] = field.required and field.name != "id"
    if field.name == "body":
        return body.BodyField(field.rows, **options)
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
    return shown | {"body": body.html_of(document), "version": document.get("version", NEW)}


def _text(value: object) -> str:
    return "" if value is None else str(value).replace("\r\n", "\n").strip()
