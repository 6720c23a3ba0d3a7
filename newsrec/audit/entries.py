"""Writes the audit trail: who changed what and when, with its values before and after."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied

from newsrec.models import AuditEntry

LONGEST_TEXT = 20_000  # characters of one value that are kept

Kind = AuditEntry.Kind


class Actor(NamedTuple):
    """The person or program making a change. Actions check its role, so no caller can forget to."""

    name: str
    via: AuditEntry.Via
    is_admin: bool = False
    sees_readers: bool = False
    editions: frozenset[str] = frozenset()  # the only ones that they work on, if any, in any case

    def require_admin(self, doing: str) -> None:
        if not self.is_admin:
            raise PermissionDenied(f"{doing} needs the admin's role.")

    def require_sees_readers(self, doing: str) -> None:
        """Refuses an actor who can't see readers: whoever can grant that could also take it."""
        if not self.sees_readers:
            raise PermissionDenied(f"{doing} needs the permission to see readers' personal data.")

    def require_all_editions(self, doing: str) -> None:
        """Refuses an actor who is bound to editions something that would reach the others."""
        if self.editions:
            raise PermissionDenied(f"{doing} concerns every edition, and you are bound to some.")

    def entry(
        self,
        verb: str,
        kind: Kind,
        subject: object = "",
        before: Mapping[str, Any] | None = None,
        after: Mapping[str, Any] | None = None,
    ) -> AuditEntry:
        """Returns an unsaved audit entry that keeps only the values that differ."""
        old, new = before or {}, after or {}
        changed = [name for name in {**old, **new} if old.get(name) != new.get(name)]
        return AuditEntry(
            who=self.name,
            via=self.via,
            verb=verb,
            kind=kind,
            subject=str(subject),
            before={name: _kept(old.get(name)) for name in changed},
            after={name: _kept(new.get(name)) for name in changed},
        )

    def did(
        self,
        verb: str,
        kind: Kind,
        subject: object = "",
        before: Mapping[str, Any] | None = None,
        after: Mapping[str, Any] | None = None,
    ) -> None:
        self.entry(verb, kind, subject, before, after).save()


COMMAND_LINE = Actor("the command line", AuditEntry.Via.COMMAND, is_admin=True, sees_readers=True)


def _kept(value: object) -> object:
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        return f"{value[:LONGEST_TEXT]}… ({len(value):,} characters in all)"
    return value
