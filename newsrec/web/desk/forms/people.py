"""The forms that add a person to the desk and set their role."""

from django import forms
from django.contrib.auth.validators import UnicodeUsernameValidator

from newsrec.models import Member
from newsrec.web.desk.forms.fields import DeskEditForm, DeskForm, EditionsField, RoleField

_ROLES = {
    Member.Role.VIEWER: "looks, and changes nothing",
    Member.Role.EDITOR: "articles, feeds and rules, and starts jobs",
    Member.Role.ADMIN: "also keys, people, schedules, and any say in settings or models",
}


class _RoleForm(DeskForm):
    role = RoleField(_ROLES)
    editions = EditionsField(help_text="The only ones that they see and change, one a line.")
    sees_readers = forms.BooleanField(
        label="May see readers’ personal data",
        required=False,
        help_text="A named reader’s profile, interests and pages. No role includes this.",
    )


class AccessForm(_RoleForm, DeskEditForm):
    active = forms.BooleanField(label="May sign in", required=False)


class NewPersonForm(_RoleForm):
    username = forms.CharField(max_length=150, validators=[UnicodeUsernameValidator()])

    field_order = ["username"]
