"""The settings that can be changed on the desk."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from newsrec.base.config import policy
from newsrec.base.variables import Variable, variables_of
from newsrec.models.tuning import TUNABLE
from newsrec.policy import overrides
from newsrec.web.desk.forms.fields import DeskForm
from newsrec_core.policy import Policy

# By how a setting's name starts. The first that fits is its heading.
_HEADINGS = {
    "Hot values": ("hot_",),
    "Friends, and who to follow": ("friends_", "suggestion_"),
    "Notifications and e-mail": ("push_", "quiet_", "mail_"),
    "What is on a page": ("",),
}


class _SettingField(forms.CharField):
    def __init__(self, variable: Variable) -> None:
        own = getattr(policy(), variable.name)
        sources = overrides.CHOICES["disabled_sources"]
        known = f" Any of {', '.join(sources)}." if variable.name == "disabled_sources" else ""
        super().__init__(
            label=variable.name.replace("_", " ").capitalize(),
            required=False,
            max_length=500,
            help_text=variable.setting.doc.replace("`", "") + known,
            widget=forms.TextInput({"placeholder": ", ".join(own) if variable.many else own}),
        )
        self._variable = variable

    def validate(self, value: Any) -> None:
        try:
            overrides.parsed({self._variable.name: value} if value else {})
        except ValueError as error:
            raise ValidationError(f"This {str(error).partition(' ')[2]}") from None


def settings_form(data: Any, texts: dict[str, str]) -> DeskForm:
    fields = {
        each.name: _SettingField(each) for each in variables_of(Policy) if each.name in TUNABLE
    }
    form: DeskForm = type("SettingsForm", (DeskForm,), fields)(data, initial=texts)
    return form


def sections_of(form: DeskForm) -> dict[str, list[forms.BoundField]]:
    sections: dict[str, list[forms.BoundField]] = {}
    for field in form:
        heading = next(name for name, starts in _HEADINGS.items() if field.name.startswith(starts))
        sections.setdefault(heading, []).append(field)
    return sections
