"""The forms and fields for writing an article, naming one, and regrouping one."""

from typing import Any

import orjson
from django import forms
from django.core.exceptions import ValidationError

from newsrec.articles.editing import NEW
from newsrec.base import clock
from newsrec.base.time import as_datetime, as_time
from newsrec.files.columns import ARTICLES
from newsrec.files.values import clean
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.web.desk.forms.fields import ColumnFormField, DeskForm, LinesField, MomentField
from newsrec.web.desk.suggestions import suggesting
from newsrec_core.time import SECOND

_TIMES = ("published_at", "expires_at")


class ArticleForm(DeskForm):
    """The article editor. It posts each field's initial value too, so only changes are written."""

    version = forms.IntegerField(widget=forms.HiddenInput)
    title = ColumnFormField(ARTICLES["title"], label="Headline")
    summary = ColumnFormField(ARTICLES["summary"], rows=3)
    body = ColumnFormField(ARTICLES["body"], rows=16, help_text="Leave a line between paragraphs.")
    correction = ColumnFormField(
        ARTICLES["correction"],
        rows=2,
        help_text="A new note is shown on the article, and once to each reader who read it before.",
    )
    retraction = ColumnFormField(
        ARTICLES["retraction"],
        rows=2,
        help_text="A note here takes it off every list. Its own page stays, to say so.",
    )
    id = ColumnFormField(ARTICLES["id"], required=False, help_text="Left empty, one is made.")
    published_at = MomentField(
        label="Published", required=False, help_text="A time to come schedules it. Empty is now."
    )
    expires_at = MomentField(label="Expires", required=False)
    category = ColumnFormField(ARTICLES["category"], label="Section", widget=suggesting("sections"))
    publisher = ColumnFormField(ARTICLES["publisher"], widget=suggesting("publishers"))
    author = ColumnFormField(ARTICLES["author"])
    tags = LinesField(help_text="One a line.")
    keywords = LinesField(help_text="One a line. Left empty, they are found in the text.")
    url = ColumnFormField(ARTICLES["url"], label="Address")
    image_url = ColumnFormField(ARTICLES["image_url"], label="Picture’s address")
    language = ColumnFormField(ARTICLES["language"], help_text="Such as en or zh-Hans.")
    access = forms.TypedChoiceField(
        required=False,
        choices={"": "Not said", "free": "Free", "paywall": "Behind a paywall"},
        empty_value=None,
    )
    score = ColumnFormField(ARTICLES["score"], help_text="Your own measure of its weight, if any.")
    extra = ColumnFormField(ARTICLES["extra"], rows=2, help_text="JSON that is passed on to cards.")

    MAIN = ("title", "summary", "body", "correction", "retraction")

    def __init__(self, data: Any, document: Document) -> None:
        super().__init__(data, initial=_as_shown(document))
        self.document = document
        for name in ("id",) if document else ("correction", "retraction"):
            del self.fields[name]
        for name, field in self.fields.items():
            field.show_hidden_initial = bool(document) and name != "version"

    def clean_tags(self) -> Any:
        return _as_list("tags", self.cleaned_data["tags"])

    def clean_keywords(self) -> Any:
        return _as_list("keywords", self.cleaned_data["keywords"])

    def clean(self) -> None:
        start, end = (self.cleaned_data.get(name) for name in _TIMES)
        if start and end and end <= start and set(_TIMES) & set(self.changed_data):
            self.add_error("expires_at", "This must be after it is published.")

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


class ArticleField(ColumnFormField):
    """A field that takes an article's id, and cleans to its document."""

    def __init__(self, **options: Any) -> None:
        widget = suggesting("headlines", placeholder="Its headline or id")
        super().__init__(ARTICLES["id"], widget=widget, **options)

    def clean(self, value: Any) -> Document | None:
        if (article_id := super().clean(value)) is None:
            return None
        if (document := articles.get(article_id)) is None:
            advice = "Choose a headline as you type, or copy the id from the article’s page."
            raise ValidationError(f"No article has this id. {advice}")
        return document


class RegroupForm(DeskForm):
    bond = forms.ChoiceField(choices={"copy_of": "copies", "story": "story"})
    other = ArticleField(required=False)


def _as_shown(document: Document) -> Document:
    shown = {column.name: document.get(column.name) for column in ARTICLES.columns}
    if "retraction" in document:  # which has expired it, whatever the editor chose
        shown["expires_at"] = document.get("would_expire_at")
    for name in _TIMES:
        if (time := shown[name]) is not None:
            shown[name] = as_datetime(time // SECOND * SECOND)
    return shown | {"version": document.get("version", NEW)}


def _as_list(name: str, lines: list[str]) -> Any:
    try:
        return clean(ARTICLES[name], orjson.dumps(lines).decode())
    except ValueError as error:
        raise ValidationError(f"This {error}.") from None


def _text(value: object) -> str:
    return "" if value is None else str(value).replace("\r\n", "\n").strip()
