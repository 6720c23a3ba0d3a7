"""Keys for programs, and roles for people."""

from typing import Any

from django import forms
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import ValidationError

from newsrec.desk.forms.fields import DeskForm, LinesField
from newsrec.errors import UserError
from newsrec.models import Member, Role
from newsrec.models.api_key import RATE_LIMIT, VISITOR_RATE_LIMIT
from newsrec.widget.origins import normal_origin

_KEY_ROLES = {
    Role.SERVER: "Server: articles, events, pages, and any reader’s data",
    Role.EDITOR: "Editor: all that, and rules, receipts and explanations",
    Role.PUBLIC: "Public: the widget only",
}
_ROLES = {
    Member.Role.VIEWER: "Viewer: looks, and changes nothing",
    Member.Role.EDITOR: "Editor: articles, feeds and rules, and starts jobs",
    Member.Role.ADMIN: "Admin: also models, schedules, keys, people and settings",
}


class KeyForm(DeskForm):
    name = forms.CharField(max_length=100, help_text="The audit trail names the key by this.")
    role = forms.ChoiceField(choices=_KEY_ROLES)
    origins = LinesField(
        label="Sites",
        max_length=10_000,
        help_text="For a public key: one a line, such as https://www.example.com.",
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
        limits = {"rate_limit": RATE_LIMIT, "visitor_rate_limit": VISITOR_RATE_LIMIT}
        return self.cleaned_data | (limits if self.cleaned_data["origins"] else {})


class _RoleForm(DeskForm):
    role = forms.ChoiceField(choices=_ROLES)
    sees_readers = forms.BooleanField(
        label="May see readers’ personal data",
        required=False,
        help_text="A named reader’s profile, interests and pages. No role includes this.",
    )


class AccessForm(_RoleForm):
    active = forms.BooleanField(label="May sign in", required=False)


class NewPersonForm(_RoleForm):
    username = forms.CharField(max_length=150, validators=[UnicodeUsernameValidator()])

    field_order = ["username"]
