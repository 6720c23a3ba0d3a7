"""Gives people access to the desk, and changes or ends it."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction

from newsrec.articles import editions
from newsrec.audit.entries import Actor, Kind
from newsrec.base.errors import UserError
from newsrec.models import Member


@dataclass(frozen=True)
class Access:
    role: str
    sees_readers: bool = False
    active: bool = True
    editions: Sequence[str] = ()  # the only ones that they work on, if any

    @classmethod
    def of(cls, user: User) -> "Access | None":
        if user.is_superuser:
            return cls(Member.Role.ADMIN, True, user.is_active)
        member = Member.objects.filter(user=user).first()
        if member is None:
            return None
        return cls(member.role, member.sees_readers, user.is_active, tuple(member.editions))


@transaction.atomic
def add(actor: Actor, username: str, access: Access) -> str:
    """Adds a person to the desk, and returns their password, of which only a hash is kept."""
    if User.objects.filter(username__iexact=username).exists():
        raise UserError(f"There is a {username} already.")
    if access.sees_readers:
        actor.require_sees_readers("Letting someone see readers")
    access, user = _within_own(actor, access), User(username=username, is_staff=True)
    password = _with_new_password(user)
    _grant(user, access)
    actor.did("added", Kind.PERSON, username, after=_audited(access))
    return password


@transaction.atomic
def change(actor: Actor, user: User, access: Access) -> bool:
    """Gives a person this access, and returns False if they had it."""
    _check_changeable(actor, user)
    access = _within_own(actor, access)
    if (before := Access.of(user)) != access:
        if access.sees_readers and not (before and before.sees_readers):
            actor.require_sees_readers("Letting someone see readers")
        _grant(user, access)
        old = _audited(before) if before else {}
        actor.did("edited", Kind.PERSON, user.username, old, _audited(access))
    return before != access


@transaction.atomic
def reset_password(actor: Actor, user: User) -> str:
    """Gives a person a new password, which signs them out everywhere, and returns it."""
    _check_changeable(actor, user)
    if (access := Access.of(user)) and access.sees_readers:
        actor.require_sees_readers("Resetting the password of someone who sees readers")
    password = _with_new_password(user)
    user.save()
    actor.did("reset the password of", Kind.PERSON, user.username)
    return password


def _check_changeable(actor: Actor, user: User) -> None:
    """Refuses a change to oneself or to the owner, so that no site is left without an admin."""
    if user.username == actor.name:
        raise UserError("Another admin has to change your own access.")
    if user.is_superuser:
        raise UserError("The site's owner can be changed only from the command line.")
    theirs = Access.of(user)
    if not editions.may_change(actor.editions, theirs.editions if theirs else ()):
        raise PermissionDenied("They don't work on your editions alone, so you can't change them.")


def _within_own(actor: Actor, access: Access) -> Access:
    """Returns access to the editions named, or else to the actor's. It is never wider than that."""
    return replace(access, editions=tuple(editions.chosen(actor.editions, access.editions)))


def _with_new_password(user: User) -> str:
    password = secrets.token_hex(12)
    user.set_password(password)
    return password


def _grant(user: User, access: Access) -> None:
    user.is_active = access.active
    user.save()
    fields = {"sees_readers": access.sees_readers, "editions": list(access.editions)}
    Member(user=user, role=access.role, **fields).save()


def _audited(access: Access) -> dict[str, object]:
    return asdict(access) | {"editions": list(access.editions) or None}
