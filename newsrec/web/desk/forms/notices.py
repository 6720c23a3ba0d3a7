"""The form that rewords a correction or a retraction."""

from django import forms

from newsrec.articles.fields import ARTICLES
from newsrec.web.desk.forms.fields import ColumnFormField, DeskForm


class NoticeForm(DeskForm):
    note = ColumnFormField(ARTICLES["correction"], 4, required=True)
    tell_again = forms.BooleanField(
        label="Tell the article’s readers again",
        required=False,
        help_text="Tick this if the meaning changes. Readers who haven’t been told yet get the new "
        "words either way.",
    )
