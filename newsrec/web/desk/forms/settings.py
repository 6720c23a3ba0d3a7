"""The settings that can be changed on the desk."""

from typing import Any, get_args

from django import forms
from django.core.exceptions import ValidationError

from newsrec.base.config import policy
from newsrec.base.variables import meanings_of
from newsrec.models.tuning import TUNABLE
from newsrec.policy import overrides
from newsrec.web.desk.forms.fields import DeskEditForm
from newsrec_core.policy import Aim, Policy

# By how a setting's name starts. The first that fits is its heading.
_HEADINGS = {
    "What pages are for": ("aim",),
    "Hot values": ("hot_",),
    "Friends, and who to follow": ("friends_", "suggestion_"),
    "Notifications and e-mail": ("push_", "quiet_", "mail_"),
    "What is on a page": ("",),
}
_CHOICES = {"aim": get_args(Aim), "personalise": ("true", "false")}


class _SettingField(forms.CharField):
    def __init__(self, name: str) -> None:
        own = getattr(policy(), name)
        known = (
            f" Any of {', '.join(overrides.SOURCE_NAMES)}." if name == "disabled_sources" else ""
        )
        super().__init__(
            required=False,
            max_length=500,
            help_text=meanings_of(Policy)[name].replace("`", "") + known,
            widget=forms.TextInput({"placeholder": ", ".join(own) if type(own) is tuple else own}),
        )
        self._name = name

    def validate(self, value: Any) -> None:
        try:
            overrides.parsed({self._name: value} if value else {})
        except ValueError as error:
            raise ValidationError(f"This {str(error).partition(' ')[2]}") from None


def settings_form(data: Any, texts: dict[str, str]) -> DeskEditForm:
    fields: dict[str, forms.Field] = {name: _SettingField(name) for name in TUNABLE}
    for name, values in _CHOICES.items():
        own = f"Default: {str(getattr(policy(), name)).lower()}"
        choices, about = [("", own), *((each, each) for each in values)], fields[name].help_text
        fields[name] = forms.ChoiceField(choices=choices, required=False, help_text=about)
    form: DeskEditForm = type("SettingsForm", (DeskEditForm,), fields)(data, initial=texts)
    return form


def sections_of(form: DeskEditForm) -> dict[str, list[forms.BoundField]]:
    sections: dict[str, list[forms.BoundField]] = {}
    for field in form:
        heading = next(name for name, starts in _HEADINGS.items() if field.name.startswith(starts))
        sections.setdefault(heading, []).append(field)
    return sections
