"""The rights that each person has on the desk, by their role and their editions."""

from enum import StrEnum
from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest

from newsrec.accounts.people import Access
from newsrec.articles.editions import folded
from newsrec.audit.entries import Actor
from newsrec.models import AuditEntry, Member


class Right(StrEnum):
    LOOK = "look"
    EDIT = "edit"
    ADMINISTER = "administer"
    SEE_READERS = "see_readers"  # which no role brings with it
    ALL_EDITIONS = "all_editions"  # which everyone has who is bound to none


_BY_ROLE: dict[str, set[Right]] = {
    Member.Role.VIEWER: {Right.LOOK},
    Member.Role.EDITOR: {Right.LOOK, Right.EDIT},
    Member.Role.ADMIN: {Right.LOOK, Right.EDIT, Right.ADMINISTER},
}


def rights_of(request: HttpRequest) -> set[Right]:
    if (access := _access_of(request)) is None or not access.active:
        return set()
    more = {Right.SEE_READERS: access.sees_readers, Right.ALL_EDITIONS: not access.editions}
    return _BY_ROLE[access.role] | {right for right, is_held in more.items() if is_held}


def bound_to(request: HttpRequest) -> frozenset[str]:
    """Returns the casefolded editions that the user is bound to. None stands for all."""
    return folded(actor_of(request).editions)


def actor_of(request: HttpRequest) -> Actor:
    rights, access = rights_of(request), _access_of(request)
    return Actor(
        request.user.get_username(),
        AuditEntry.Via.DESK,
        Right.ADMINISTER in rights,
        Right.SEE_READERS in rights,
        frozenset(access.editions if access else ()),
    )


def _access_of(request: HttpRequest) -> Access | None:
    """Returns the user's access. A page asks many times, so it is kept for the request."""
    user: Any = request.user  # which is loaded anew for each request, and replaced by signing in
    if not hasattr(user, "desk_access"):
        user.desk_access = Access.of(user) if isinstance(user, User) and user.is_staff else None
    access: Access | None = user.desk_access
    return access
