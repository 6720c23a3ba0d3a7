"""The forms of a layout's preview: whom the page is for, and each of its modules."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.datastructures import MultiValueDict

from newsrec.articles.fields import ARTICLES
from newsrec.engine import Module
from newsrec.files.columns import EVENTS, READERS
from newsrec.storage import articles
from newsrec.web.api import options
from newsrec.web.desk.forms.fields import ColumnFormField, DeskForm, EditionField
from newsrec.web.desk.forms.naming import ArticleField, ArticleLookup, ArticlesField
from newsrec.web.desk.forms.selection import KINDS
from newsrec.web.desk.suggestions import suggesting
from newsrec.web.desk.wording import MODULE_LISTS

_LABEL = EVENTS["device"]  # all labels are alike


class VisitorForm(DeskForm):
    reader = ColumnFormField(
        READERS["id"],
        label="Reader’s id",
        required=False,
        widget=suggesting("readers", placeholder="A new visitor"),
    )
    edition = EditionField()
    language = ColumnFormField(ARTICLES["language"], label="Browser’s language")
    region = ColumnFormField(EVENTS["region"])
    surface = ColumnFormField(_LABEL)


class ModuleForm(ArticleLookup):
    """One module. Its filters have the API's names, and mean the same."""

    name = ColumnFormField(_LABEL, required=True, widget=suggesting("modules"))
    list = forms.ChoiceField(choices=MODULE_LISTS)
    limit = forms.IntegerField(label="Articles", min_value=1, max_value=options.PAGE_LIMIT)
    article_id = ArticleField(label="Related to", required=False)
    category = ColumnFormField(_LABEL, label="Section", widget=suggesting("sections"))
    publisher = ColumnFormField(_LABEL, widget=suggesting("publishers"))
    author = ColumnFormField(_LABEL)
    language = ColumnFormField(_LABEL)
    tag = ColumnFormField(_LABEL)
    not_tag = ColumnFormField(_LABEL, label="Without the tag")
    kind = forms.ChoiceField(required=False, choices=KINDS | {"": "Not sponsored"})
    access = forms.ChoiceField(
        required=False, choices={"": "Any", "free": "Free", "paywall": "Behind a paywall"}
    )
    max_age_hours = forms.FloatField(label="Hours old, at most", required=False, min_value=0)
    surface = ColumnFormField(_LABEL, label="Its own surface")
    candidates = ArticlesField(label="Among these articles")

    MAIN = ("name", "list", "limit")

    def __init__(self, *args: Any, **more: Any) -> None:
        super().__init__(*args, use_required_attribute=False, **more)
        self.fields["list"].widget.attrs["x-model.fill"] = "list"

    def clean(self) -> None:
        is_related = self.cleaned_data.get("list") == "related"
        if not is_related:
            self.errors.pop("article_id", None)  # the field is out of sight, and unused
        elif self.cleaned_data.get("article_id", True) is None:
            self.add_error("article_id", "Choose the article that the page is of.")

    def filters(self) -> Sequence[forms.BoundField]:
        return [field for field in self if field.name not in (*self.MAIN, "article_id")]

    def filters_in_words(self) -> str:
        given = (field for field in self.filters() if field.value())
        return "; ".join(f"{field.label.lower()} {field.value()}" for field in given)

    def module(self, editions: frozenset[str]) -> Module:
        """Returns what a valid form describes, on a page of these editions."""
        fields = self.cleaned_data
        given = {name: [str(value)] for name, value in fields.items() if value not in (None, "")}
        asked = options.selection_in(MultiValueDict(given), options.PAGE_LIMIT, editions)
        if fields["candidates"]:
            asked["among"] = frozenset(fields["candidates"])
        if fields["surface"]:
            asked["surface"] = fields["surface"]
        article = articles.facts(fields["article_id"]) if fields["list"] == "related" else None
        return Module(fields["name"], fields["list"], asked, article)
