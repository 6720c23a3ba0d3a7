"""The field that takes a picture's file."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.files.pictures import FORMATS, MOST_BYTES, TOO_LARGE, for_the_web
from newsrec.storage import pictures


class PictureField(forms.FileField):
    """A field that stores the picture, even if its form then fails, and cleans to its path."""

    def __init__(self) -> None:
        attributes = {
            # Since HEIC isn't among these, an iPhone sends its photos as JPEG.
            "accept": ",".join(f"image/{name.lower()}" for name in FORMATS),
            "data-most-bytes": MOST_BYTES,
            "data-too-large": TOO_LARGE,
        }
        advice = f"JPEG, PNG, WebP, AVIF or GIF, up to {MOST_BYTES // 10**6} MB."
        super().__init__(widget=forms.FileInput(attributes), required=False, help_text=advice)

    def clean(self, data: Any, initial: Any = None) -> str | None:
        if (file := super().clean(data, initial)) is None:
            return None
        try:
            return pictures.add(for_the_web(file), clock.now())
        except UserError as error:
            raise ValidationError(str(error)) from None
