"""The app's forms."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf.locale import LANG_INFO
from django.contrib.auth.password_validation import validate_password
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from newsrec.files.columns import READERS
from newsrec.notifications.push.web_push import ENDPOINT_LENGTH
from newsrec.social.follows import NAME_LENGTH
from newsrec.web.app.labels import Label
from newsrec.web.forms.editing import EditForm

PASSWORD_LENGTH = 256
_PASSWORD_FAULTS = {
    "password_too_short": _("This password is too short."),
    "password_too_common": _("This password is too common."),
}


class Form(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.label_suffix = ""


class EmailForm(Form):
    email = forms.EmailField(
        label=_("E-mail address"),
        max_length=READERS["email"].max_length,
        widget=forms.EmailInput({"autocomplete": "email", "dir": "ltr"}),
    )

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()


class ReaderSignInForm(EmailForm):
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        max_length=PASSWORD_LENGTH,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


def _validate_password(password: str) -> None:
    """Validates a password as Django does, in our own words, which every language has."""
    try:
        validate_password(password)
    except forms.ValidationError as error:
        faults = [_PASSWORD_FAULTS.get(each.code or "", each) for each in error.error_list]
        raise forms.ValidationError(faults) from None


class NewPasswordForm(Form):
    password = forms.CharField(
        label=_("Password"),
        help_text=_("At least 8 characters."),
        strip=False,
        max_length=PASSWORD_LENGTH,
        validators=[_validate_password],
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


class DetailsForm(ProfileForm, EditForm):
    pass


class LanguagesForm(Form, EditForm):
    def __init__(self, data: Any, offered: Iterable[str], chosen: Sequence[str]) -> None:
        super().__init__(data, initial={"languages": list(chosen)})
        self.fields["languages"] = forms.MultipleChoiceField(
            label=_("Always show me articles in"),
            required=False,
            choices=[(code, _own_name(code)) for code in sorted({*offered, *chosen})],
            widget=forms.CheckboxSelectMultiple({"class": "chips"}),
        )


def _own_name(language: str) -> str:
    """Returns a language's name in that language, or its code if Django doesn't know it."""
    if language == "zh":  # Django names only its two scripts
        return "中文"
    return capfirst(str(LANG_INFO.get(language, {}).get("name_local", language)))


@cache
def _time_zones() -> list[tuple[str, str]]:
    return [(name, name) for name in sorted(available_timezones())]


class HighlightsForm(EmailForm, EditForm):
    hour = forms.TypedChoiceField(
        label=_("Hour"), coerce=int, choices=[(hour, f"{hour:02}:00") for hour in range(24)]
    )
    timezone = forms.ChoiceField(label=_("Time zone"), choices=_time_zones)


class SocialForm(Form, EditForm):
    name = forms.CharField(
        label=_("Your name"),
        help_text=_("Anyone can find you by it. Without one, you are only a number."),
        required=False,
        max_length=NAME_LENGTH,
    )
    shares_activity = forms.BooleanField(
        label=_("Show my followers what I like and share"), required=False
    )


class NotificationsForm(Form, EditForm):
    notifications = forms.BooleanField(label=_("Send me notifications"), required=False)
    timezone = forms.ChoiceField(
        label=_("Time zone"), required=False, choices=lambda: [("", _("Not given")), *_time_zones()]
    )


class SubscriptionForm(Form):
    endpoint = forms.CharField(max_length=ENDPOINT_LENGTH)
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=100)
    timezone = forms.CharField(required=False)

    def clean_timezone(self) -> str:
        """Returns the time zone that the browser reports, or "" if it is unknown here."""
        zone = str(self.cleaned_data["timezone"])
        return zone if (zone, zone) in _time_zones() else ""


class SignUpForm(EmailForm, NewPasswordForm, ProfileForm):
    def __init__(self, data: Any, sections: Sequence[Label]) -> None:
        super().__init__(data)
        self.fields["interests"] = forms.MultipleChoiceField(
            label=_("Interests"),
            required=False,
            choices=sections,
            widget=forms.CheckboxSelectMultiple({"class": "chips"}),
        )
