"""Lists whom a reader follows, blocks and mutes, and who follows them."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from newsrec.models import Block, Follow, Mute, SocialAccount
from newsrec.social.changes import RELATIONS

NAMES = ("follows", "followers", "blocks", "mutes", "contacts")


def of(reader: SocialAccount | None, name: str, after: int = 0) -> QuerySet[SocialAccount]:
    """Returns the named list by number. A block hides a follow either way; a mute, a follower."""
    if reader is None:
        return SocialAccount.objects.none()
    related: Any
    if name == "followers":
        related = Follow.objects.filter(other=reader, reader__gt=after).values("reader")
    else:
        rows = RELATIONS[name.removesuffix("s")]._default_manager
        related = rows.filter(reader=reader, other__gt=after).values("other")
    found = SocialAccount.objects.filter(number__in=related).order_by("number")
    if name == "followers":
        found = found.exclude(Exists(Mute.objects.filter(reader=reader, other=OuterRef("pk"))))
    return unblocked(found, reader) if name in ("follows", "followers") else found


def follower_count(account: SocialAccount, *, is_own: bool) -> int:
    """Returns how many followers no block hides. One's own count also lacks the muted."""
    if not account.followers:
        return 0
    hidden = Q(reader__in=Block.objects.filter(reader=account).values("other"))
    hidden |= Q(reader__in=Block.objects.filter(other=account).values("reader"))
    if is_own:
        hidden |= Q(reader__in=Mute.objects.filter(reader=account).values("other"))
    return account.followers - Follow.objects.filter(hidden, other=account).count()


def unblocked(found: QuerySet[SocialAccount], reader: SocialAccount) -> QuerySet[SocialAccount]:
    by_reader = Block.objects.filter(reader=reader, other=OuterRef("pk"))
    of_reader = Block.objects.filter(reader=OuterRef("pk"), other=reader)
    return found.exclude(Exists(by_reader)).exclude(Exists(of_reader))


def relations(reader: SocialAccount | None, other: SocialAccount | None) -> set[str]:
    """Returns the names of the relations that the reader has to the other account."""
    if reader is None or other is None:
        return set()
    return {
        name
        for name, model in RELATIONS.items()
        if model._default_manager.filter(reader=reader, other=other).exists()
    }
