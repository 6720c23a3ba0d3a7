"""A reader's account in the social graph, with their relations and their recent likes."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from django.db.models import Model, Q, QuerySet

from newsrec.base.parts import in_parts
from newsrec.base.time import format_time
from newsrec.models import Endorsement, Follow, SocialAccount, Unfollow
from newsrec.social import accounts, changes
from newsrec.social.changes import RELATIONS, RelationChange
from newsrec.storage import sql
from newsrec.storage.mongo import Document
from newsrec.storage.reader_data import Download, PersonalData, Phase, listed, table
from newsrec_core.byline import Byline

AccountDownload = Callable[[SocialAccount], Document]
AccountMerge = Callable[[SocialAccount, SocialAccount], None]


def by_account(
    models: tuple[type[Model], ...], download: AccountDownload, merge: AccountMerge
) -> PersonalData:
    """Declares models that name a reader by their social account, and are deleted with it."""
    return PersonalData(
        models,
        _under_social(download),
        erase=lambda _: None,
        merge=lambda source_id, target_id: _merge_accounts(merge, source_id, target_id),
        phase=Phase.EARLY,
    )


def listed_by_name(rows: QuerySet[Any], *fields: str) -> list[Document]:
    """Returns rows for a download, each with the name of its `other` account and never its id."""
    found = listed(rows, *fields, account="other")
    others = accounts.by_number(row["account"] for row in found)
    return [
        row | {"account": accounts.name_of(other)}
        for row in found
        if (other := others.get(row["account"]))
    ]


def move_pairs(rows: QuerySet[Any], source: SocialAccount, target: SocialAccount) -> None:
    """Puts the target in the source's place as `reader` or `other`, but never beside itself."""
    rows.filter(reader=source).exclude(other=target).update(reader=target)
    rows.filter(other=source).exclude(reader=target).update(other=target)


def _account_of(reader_id: str) -> SocialAccount | None:
    """Returns a reader's account, or None for a byline, which can't be erased as a reader."""
    account = accounts.find(reader_id)
    return None if account is None or account.byline else account


def _under_social(download: AccountDownload) -> Download:
    return lambda id: {"social": download(account) if (account := _account_of(id)) else None}


def _merge_accounts(merge: AccountMerge, source_id: str, target_id: str) -> None:
    """Calls `merge` if both readers have an account. A lone one is renamed, with all its rows."""
    if Byline.of(target_id) or not _account_of(source_id):
        return
    with sql.writing():
        source, target = _account_of(source_id), _account_of(target_id)
        if source and target:
            merge(source, target)
        elif source:
            SocialAccount.objects.filter(pk=source.pk).update(id=target_id)


def _download(account: SocialAccount) -> Document:
    """Returns a reader's own data, which leaves out who has blocked, muted or listed them."""
    return {
        "name": account.name,
        "shares_activity": account.shares_activity,
        "notifications_off_since": account.push_off_at and format_time(account.push_off_at),
        **{
            f"{name}s": listed_by_name(model._default_manager.filter(reader=account), "since")
            for name, model in RELATIONS.items()
        },
        "unfollows": listed_by_name(Unfollow.objects.filter(reader=account), "since", "until"),
        "followers": account.followers,
    }


def _erase(reader_id: str) -> None:
    with sql.writing():
        if account := _account_of(reader_id):
            followed = Follow.objects.filter(reader=account).values_list("other", flat=True)
            changes.count_followers(Counter(dict.fromkeys(followed, -1)))
            account.delete()


def _merge(source_id: str, target_id: str) -> None:
    _merge_accounts(_copy_account, source_id, target_id)
    _erase(source_id)


def _copy_account(source: SocialAccount, target: SocialAccount) -> None:
    """Gives the target the source's relations. It keeps its name, and the more private settings."""
    target.name = target.name or source.name
    target.shares_activity &= source.shares_activity
    target.push_off_at = target.push_off_at or source.push_off_at
    target.save(update_fields=["name", "shares_activity", "push_off_at"])
    for part in in_parts(_relations_moved(source, target), changes.AT_ONCE):
        changes.apply(part)
    # Whoever follows the target has not left it, though they once left the source.
    followers = Follow.objects.filter(other=target).values("reader")
    move_pairs(Unfollow.objects.exclude(other=source, reader__in=followers), source, target)


def _relations_moved(source: SocialAccount, target: SocialAccount) -> list[RelationChange]:
    moved = []
    for relation, model in RELATIONS.items():
        rows = model._default_manager.filter(Q(reader=source) | Q(other=source))
        for *ids, since in rows.values_list("reader__id", "other__id", "since"):
            reader_id, other_id = (target.id if id == source.id else id for id in ids)
            moved.append(RelationChange(reader_id, other_id, relation, time=since))
    return [change for change in moved if not change.fault]


PERSONAL_DATA = (
    table(
        SocialAccount,
        _under_social(_download),
        "id",
        places=(SocialAccount, Unfollow, *RELATIONS.values()),
        erase=_erase,
        merge=_merge,
    ),
    table(Endorsement, "They are copies of the latest likes and shares among the events."),
)
