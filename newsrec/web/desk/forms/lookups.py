"""The forms that look a reader up, and ask why an article isn't showing."""

from django import forms

from newsrec.files.columns import EVENTS, READERS
from newsrec.web.desk.forms.fields import ColumnFormField, DeskForm, EditionField
from newsrec.web.desk.forms.naming import ArticleField, ArticleLookup
from newsrec.web.desk.forms.rules import group_choices, subscriber_field
from newsrec.web.desk.suggestions import suggesting


class ReaderForm(DeskForm):
    reader = ColumnFormField(READERS["id"], label="A reader’s id")


class WhyForm(ArticleLookup):
    article = ArticleField(label="Article")
    group = forms.ChoiceField(required=False, choices=lambda: [("", "Everyone"), *group_choices()])
    subscriber = subscriber_field()
    segment = ColumnFormField(READERS["segment"])
    reader = ColumnFormField(READERS["id"], label="Or one reader’s id", required=False)
    edition = EditionField()
    region = ColumnFormField(EVENTS["region"])
    surface = ColumnFormField(
        EVENTS["device"], widget=forms.TextInput({"placeholder": "Every one"})
    )
    module = ColumnFormField(EVENTS["device"], label="Module", widget=suggesting("modules"))

    @property
    def is_narrowed(self) -> bool:
        """Whether it asks about only some readers."""
        given = self.cleaned_data
        return bool(given["group"] or given["segment"]) or given["subscriber"] is not None
