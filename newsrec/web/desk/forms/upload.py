"""The form that uploads a file of articles."""

import codecs

from django import forms
from django.core.exceptions import ValidationError

from newsrec.base.errors import UserError
from newsrec.files.columns import READERS
from newsrec.files.formats import FORMATS
from newsrec.imports.from_cms import site_option
from newsrec.web.desk.forms.fields import ColumnFormField, DeskForm

MOST_MEGABYTES = 8
_SUFFIXES = (*FORMATS, ".xml", ".gz")


class UploadForm(DeskForm):
    file = forms.FileField(
        widget=forms.FileInput({"accept": ",".join(_SUFFIXES)}),
        help_text=f"{', '.join(_SUFFIXES)}; up to {MOST_MEGABYTES} MB.",
    )
    timezone = ColumnFormField(
        READERS["timezone"], label="Time zone", required=True, help_text="For times that name none."
    )
    encoding = forms.CharField(
        initial="utf-8", max_length=30, help_text="Of a text file, such as cp1252 or gb18030."
    )
    site = forms.CharField(
        label="Site’s address",
        required=False,
        max_length=200,
        help_text="Only for Ghost’s export, which doesn’t hold it: https://www.example.com.",
    )

    def clean_site(self) -> str:
        try:
            return site_option(self.cleaned_data["site"])
        except UserError as error:
            raise ValidationError(str(error)) from None

    def clean_file(self) -> object:
        if self.cleaned_data["file"].size > MOST_MEGABYTES * 10**6:
            advice = "Split it, or use `newsrec import articles`."
            raise ValidationError(f"The desk takes up to {MOST_MEGABYTES} MB a file. {advice}")
        return self.cleaned_data["file"]

    def clean_encoding(self) -> str:
        try:
            "".encode(self.cleaned_data["encoding"])
            return codecs.lookup(self.cleaned_data["encoding"]).name
        except (LookupError, UnicodeError):
            raise ValidationError("There is no such encoding of text.") from None
