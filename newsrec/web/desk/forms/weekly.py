"""The forms that say where the weekly mail goes."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from unfold import widgets

from newsrec.files.columns import READERS
from newsrec.mail.messages import in_ascii
from newsrec.web.desk.forms.fields import DeskForm, EditionsField


class OwnAddressForm(DeskForm):
    email = forms.EmailField(
        label="Address",
        max_length=READERS["email"].max_length,
        widget=widgets.UnfoldAdminEmailInputWidget,
    )

    def clean_email(self) -> Any:
        if not in_ascii(self.cleaned_data["email"]):
            raise ValidationError("Mail can’t be sent to this address.")
        return self.cleaned_data["email"]


class OtherAddressForm(OwnAddressForm):
    editions = EditionsField(help_text="The only ones in their mail, one a line.")
