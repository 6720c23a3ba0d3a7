"""The fields and forms in which an editor names articles, by id, address or headline."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from newsrec.files.columns import URL_LENGTH
from newsrec.storage.mongo import Document
from newsrec.web.desk import finding
from newsrec.web.desk.forms.fields import DeskForm, LinesField
from newsrec.web.desk.rights import bound_to
from newsrec.web.desk.suggestions import suggesting

MOST_LOOKED_UP = 500  # lines of one field, each of which takes a few queries
_LIKE_AN_ID = re.compile("[a-z0-9_.:-]+")


class _Naming:
    bound: frozenset[str] = frozenset()  # the user's editions, which `ArticleLookup` sets

    def find(self, text: str) -> Document | None:
        try:
            return finding.find(text, self.bound)
        except finding.Ambiguous as error:
            raise ValidationError(str(error)) from None


class ArticleField(_Naming, forms.CharField):
    """A field that names one article, and cleans to its document."""

    def __init__(self, **options: Any) -> None:
        widget = suggesting("headlines", placeholder="Its headline, address or id")
        super().__init__(widget=widget, max_length=URL_LENGTH, **options)

    def clean(self, value: Any) -> Document | None:
        if not (text := super().clean(value)):
            return None
        if (document := self.find(text)) is None:
            advice = "Choose a headline as you type, or copy the id from the article’s page."
            raise ValidationError(f"No article has this id, address or headline. {advice}")
        return document


class ArticlesField(_Naming, LinesField):
    """A field that names an article a line, and cleans to ids. An unknown one may yet arrive."""

    def clean(self, value: Any) -> list[str]:
        lines = super().clean(value)
        if len(lines) > MOST_LOOKED_UP:
            return lines
        return list(dict.fromkeys(map(self._id_for, lines)))

    def _id_for(self, line: str) -> str:
        document = None if _LIKE_AN_ID.fullmatch(line) else self.find(line)
        return document["_id"] if document else line


class ArticleLookup(DeskForm):
    """A form that names articles, and finds only those that the user may see."""

    def __init__(self, request: HttpRequest, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        for field in self.fields.values():
            if isinstance(field, _Naming):
                field.bound = bound_to(request)


class RegroupForm(ArticleLookup):
    bond = forms.ChoiceField(choices={"copy_of": "copies", "story": "story"})
    other = ArticleField(required=False)
