"""The form that makes an API key."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from newsrec.accounts import keys
from newsrec.base.errors import UserError
from newsrec.models import Role
from newsrec.models.api_key import HIGHEST_RATE_LIMIT, RATE_LIMIT
from newsrec.web.desk.forms.fields import DeskForm, EditionsField, LinesField, RoleField
from newsrec.web.widget.origins import normal_origin

_KEY_ROLES = {
    Role.SERVER: "articles, events, pages, and any reader’s data",
    Role.EDITOR: "all that, and rules, explanations, and experiments on rules and settings",
    Role.ADMIN: "all that, and shipping an experiment’s settings and model",
    Role.PUBLIC: "the widget only",
}


class KeyForm(DeskForm):
    name = forms.CharField(max_length=100, help_text="The audit trail names the key by this.")
    role = RoleField(_KEY_ROLES)
    origins = LinesField(
        label="Sites",
        max_length=10_000,
        help_text="For a public key: one a line, such as https://www.example.com.",
    )
    editions = EditionsField(help_text="The only ones that it sees and changes, one a line.")
    rate_limit = forms.IntegerField(
        label="Requests a minute",
        required=False,
        min_value=2,
        max_value=HIGHEST_RATE_LIMIT,
        help_text=f"Empty is no limit, or {RATE_LIMIT:,} for a public key.",
    )

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not name.isprintable():
            raise ValidationError("Use only printable characters.")
        return name

    def clean_origins(self) -> list[str]:
        origins, public = self.cleaned_data["origins"], self.cleaned_data.get("role") == Role.PUBLIC
        if bool(origins) != public:
            raise ValidationError("A public key needs its sites, and no other key has any.")
        try:
            return list(dict.fromkeys(map(normal_origin, origins)))
        except UserError as error:
            raise ValidationError(str(error)) from None

    def key_fields(self) -> dict[str, Any]:
        given = self.cleaned_data
        return given | keys.limits(given["role"], given["rate_limit"])
