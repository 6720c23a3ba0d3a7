"""The form that starts a headline test."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from django import forms
from django.http import QueryDict

from newsrec.base.errors import UserError
from newsrec.headlines import lifecycle
from newsrec.headlines.estimates import MOST_VARIANTS
from newsrec.models import HeadlineTest
from newsrec.storage.mongo import Document
from newsrec.web.desk.forms.fields import ColumnFormField, DeskForm

_, _TITLE, _PICTURE = lifecycle.COLUMNS
_FEWEST_SHOWN = 3


class _VariantForm(DeskForm):
    title = ColumnFormField(replace(_TITLE, required=False), label="Headline")
    image_url = ColumnFormField(_PICTURE, label="Picture’s address")

    def clean(self) -> None:
        if self.cleaned_data.get("image_url") and self.cleaned_data.get("title", "") is None:
            self.add_error("title", "A picture needs a headline, which may be the same as another.")


class HeadlinesForm(DeskForm):
    """A row for each variant. It starts from the latest test, unless the article has changed."""

    after = forms.IntegerField(required=False, widget=forms.HiddenInput)  # that test's id

    def __init__(
        self, data: QueryDict | None, document: Document, latest: HeadlineTest | None
    ) -> None:
        super().__init__(data, initial={"after": latest and latest.pk})
        self.latest = latest
        given = [{"title": document["title"]}]
        if latest and lifecycle.is_current(latest, document):
            given = latest.variants
        self.rows = [
            _VariantForm(data, prefix=letter, initial=dict(enumerate(given)).get(at))
            for at, letter in enumerate(ascii_uppercase[:MOST_VARIANTS])
        ]

    @property
    def rows_shown(self) -> int:
        used = (at for at, row in enumerate(self.rows, 1) if any(each.value() for each in row))
        return max(_FEWEST_SHOWN, *used, 0)

    def clean(self) -> dict[str, Any]:
        if not all(row.is_valid() for row in self.rows):
            raise forms.ValidationError("Nothing was started. Correct the marked fields.")
        filled = [row.cleaned_data for row in self.rows if row.cleaned_data["title"]]
        try:
            variants = lifecycle.named(filled)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        latest = self.latest
        if latest and latest.ended_at is None and _shown(variants) == _shown(latest.variants):
            variants = latest.variants  # with its own names, so that it goes on
        elif latest and latest.pk != self.cleaned_data.get("after"):
            self.data = {"after": latest.pk}
            raise forms.ValidationError(
                "Another test was started while you were writing. Press again to replace it."
            )
        return {"variants": variants}


def _shown(variants: lifecycle.Variants) -> list[tuple[str, str | None]]:
    return [(each["title"], each["image_url"]) for each in variants]
