"""The forms that look a reader up, and ask why an article isn't showing."""

from django import forms

from newsrec.files.columns import EVENTS, READERS
from newsrec.web.desk.forms.articles import ArticleField
from newsrec.web.desk.forms.fields import ColumnFormField, DeskForm
from newsrec.web.desk.forms.rules import group_choices


class ReaderForm(DeskForm):
    reader = ColumnFormField(READERS["id"], label="A reader’s id")


class WhyForm(DeskForm):
    article = ArticleField(label="Article")
    group = forms.ChoiceField(required=False, choices=lambda: [("", "Everyone"), *group_choices()])
    reader = ColumnFormField(READERS["id"], label="Or one reader’s id", required=False)
    region = ColumnFormField(EVENTS["region"])
    surface = ColumnFormField(EVENTS["device"])
