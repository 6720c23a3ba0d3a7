"""The field in which an editor writes an article's body, with django-prose-editor."""

import re
from typing import Any

from django import forms
from django.utils.html import escape
from django_prose_editor.widgets import prose_editor_base_media
from js_asset import Media, Script

from newsrec.articles.fields import ARTICLES
from newsrec.storage.mongo import Document
from newsrec.text.plain_text import as_html, paragraphs_in
from newsrec.text.safe_html import sanitised, text_of
from newsrec.web.desk.forms.fields import ColumnFormField

EDITOR_MEDIA = prose_editor_base_media + Media(
    css={"all": ["desk/body-editor.css"]}, js=[Script("desk/body-editor.js", type="module")]
)
_EMPTY_PARAGRAPH = re.compile(r"<p>(?>\s|&nbsp;|<br>)*+</p>")


class BodyField(forms.CharField):
    """A text area of HTML, which `body-editor.js` makes an editor of. Plain text is taken too."""

    def __init__(self, rows: int, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "data-body-editor": True})
        super().__init__(widget=widget, **options)


def html_of(document: Document) -> str:
    """Returns an article's body as HTML, in the paragraphs and lines that readers see."""
    if markup := document.get("body_html"):
        return str(markup)
    lines = (escape(each).splitlines() for each in paragraphs_in(document.get("body", "")))
    return "".join(f"<p>{'<br>'.join(each)}</p>" for each in lines)


def columns_of(posted: str) -> Document:
    """Returns the `body` and `body_html` to write for the field's value, or raises ValidationError.

    Word processors space paragraphs with empty ones, which are dropped.
    """
    name = "body_html" if as_html(posted) else "body"
    value = ColumnFormField(ARTICLES[name]).clean(_EMPTY_PARAGRAPH.sub("", posted))
    return {"body": None, "body_html": None, name: value}


def words_in(markup: str) -> str:
    return text_of(sanitised(markup))
