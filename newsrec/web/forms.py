"""The app's forms."""

from collections.abc import Sequence
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from newsrec.ingest.columns import READERS
from newsrec.web.labels import Label

PASSWORD_LENGTH = 256


class Form(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""


class EmailForm(Form):
    email = forms.EmailField(
        label=_("E-mail address"),
        max_length=READERS["email"].max_length,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()


class SignInForm(EmailForm):
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        max_length=PASSWORD_LENGTH,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


class NewPasswordForm(Form):
    password = forms.CharField(
        label=_("Password"),
        help_text=_("At least 8 characters."),
        strip=False,
        max_length=PASSWORD_LENGTH,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class ProfileForm(Form):
    age = forms.IntegerField(label=_("Age"), required=False, min_value=0, max_value=130)
    gender = forms.TypedChoiceField(
        label=_("Gender"),
        required=False,
        empty_value=None,
        choices=[
            ("", _("Not given")),
            ("female", _("Female")),
            ("male", _("Male")),
            ("other", _("Other")),
        ],
    )

    def profile(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("age", "gender")}


@cache
def _time_zones() -> list[tuple[str, str]]:
    return [(name, name) for name in sorted(available_timezones())]


class HighlightsForm(EmailForm):
    hour = forms.TypedChoiceField(
        label=_("Hour"), coerce=int, choices=[(hour, f"{hour:02}:00") for hour in range(24)]
    )
    timezone = forms.ChoiceField(label=_("Time zone"), choices=_time_zones)


class SignUpForm(EmailForm, NewPasswordForm, ProfileForm):
    def __init__(self, data: Any, sections: Sequence[Label]) -> None:
        super().__init__(data)
        self.fields["interests"] = forms.MultipleChoiceField(
            label=_("Interests"),
            required=False,
            choices=sections,
            widget=forms.CheckboxSelectMultiple({"class": "chips"}),
        )
