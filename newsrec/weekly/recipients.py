"""Who gets the weekly mail, and of which editions."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.contrib.auth.models import User

from newsrec.accounts.people import Access
from newsrec.articles import editions
from newsrec.audit.entries import Actor, Kind
from newsrec.models import WeeklyRecipient
from newsrec.storage import sql

_SUBJECT = "weekly mail"  # of the entries in the audit trail


class Recipient(NamedTuple):
    number: int
    email: str
    editions: frozenset[str]  # none for all
    user: User | None

    @property
    def key(self) -> dict[str, Any]:
        """The fields that tell its mailings from others'. Two with the same key get one mail."""
        return {"email": self.email, "editions": "\n".join(sorted(editions.folded(self.editions)))}


def current() -> Iterator[Recipient]:
    """Yields the recipients. A person's mail follows their access to the desk, and ends with it."""
    for row in WeeklyRecipient.objects.select_related("user").order_by("email", "pk"):
        if row.user is None:
            yield Recipient(row.pk, row.email, frozenset(row.editions), None)
        elif (access := Access.of(row.user)) and access.active:
            yield Recipient(row.pk, row.email, frozenset(access.editions), row.user)


def managed_by(actor: Actor) -> list[Recipient]:
    """Returns those whom a person may see, send to and remove: themselves, and an admin's own."""
    return [
        each
        for each in current()
        if (each.user and each.user.username == actor.name)
        or (actor.is_admin and editions.may_change(actor.editions, each.editions))
    ]


def subscribe(actor: Actor, user: User, email: str) -> bool:
    """Has a person's own mail go to this address. Returns False if it did already."""
    with sql.writing():
        before = WeeklyRecipient.objects.filter(user=user).values("email").first()
        if (after := {"email": email.lower()}) != before:
            WeeklyRecipient.objects.update_or_create(after, user=user)
            actor.did("added themselves to", Kind.SETTING, _SUBJECT, before, after)
    return after != before


def add(actor: Actor, email: str, names: Sequence[str]) -> bool:
    """Adds the address of someone who isn't at the desk. False if it has these editions already."""
    actor.require_admin("Naming another address")
    email, chosen = email.lower(), editions.chosen(actor.editions, names)
    with sql.writing():
        theirs = WeeklyRecipient.objects.filter(email=email, user=None)
        is_new = all(editions.folded(each.editions) != editions.folded(chosen) for each in theirs)
        if is_new:
            WeeklyRecipient.objects.create(email=email, editions=chosen)
            after = {"email": email, "editions": chosen or None}
            actor.did("added an address to", Kind.SETTING, _SUBJECT, after=after)
    return is_new


def remove(actor: Actor, recipient: Recipient) -> None:
    with sql.writing():
        if WeeklyRecipient.objects.filter(pk=recipient.number).delete()[0]:
            actor.did("took an address off", Kind.SETTING, _SUBJECT, {"email": recipient.email})
