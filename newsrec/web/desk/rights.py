"""The rights that each role has on the desk."""

from enum import StrEnum
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.http import HttpRequest

from newsrec.accounts.people import Access
from newsrec.audit.entries import Actor
from newsrec.models import AuditEntry, Member


class Right(StrEnum):
    LOOK = "look"
    EDIT = "edit"
    ADMINISTER = "administer"
    SEE_READERS = "see_readers"  # which no role brings with it


_BY_ROLE: dict[str, set[Right]] = {
    Member.Role.VIEWER: {Right.LOOK},
    Member.Role.EDITOR: {Right.LOOK, Right.EDIT},
    Member.Role.ADMIN: {Right.LOOK, Right.EDIT, Right.ADMINISTER},
}


def rights_of(request: HttpRequest) -> set[Right]:
    """Returns the user's rights. A page asks many times, so they are kept for the request."""
    user: Any = request.user  # which is loaded anew for each request, and replaced by signing in
    if not hasattr(user, "desk_rights"):
        user.desk_rights = _stored_rights(user)
    return set(user.desk_rights)


def _stored_rights(user: User | AnonymousUser) -> set[Right]:
    access = Access.of(user) if isinstance(user, User) and user.is_staff else None
    if access is None or not access.active:
        return set()
    return _BY_ROLE[access.role] | ({Right.SEE_READERS} if access.sees_readers else set())


def actor_of(request: HttpRequest) -> Actor:
    name, rights = request.user.get_username(), rights_of(request)
    return Actor(name, AuditEntry.Via.DESK, Right.ADMINISTER in rights, Right.SEE_READERS in rights)
