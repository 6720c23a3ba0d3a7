"""Records each kind of change in the journal, so that a restore can apply it again.

An entry says how its subject stands afterwards, so a later one undoes an earlier.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User

from newsrec.journal import copies
from newsrec.journal.entries import Kind, add, add_undoing, entry
from newsrec.models import Account, ApiKey, JournalEntry, Member, SocialAccount
from newsrec.storage import sql
from newsrec.storage.log import erasures
from newsrec_core.byline import Byline

FOLDERS_KEPT = 3  # so that a backup by hand doesn't take the journal from the nightly ones
USER_FIELDS = ("password", "is_active", "is_staff", "is_superuser")


def backup_in(folder: Path) -> None:
    """Notes that the journal is to be kept in this folder too, from now on."""
    folders = [*dict.fromkeys([folder.resolve(), *copies.backup_folders()])][:FOLDERS_KEPT]
    add(entry(Kind.FOLDERS, "", {"folders": list(map(str, folders))}))


def keys_revoked(keys: Iterable[ApiKey]) -> None:
    add(*(entry(Kind.KEY, key.digest) for key in keys))


def person_changed(user: User) -> None:
    member = Member.objects.filter(user=user).values("role", "sees_readers", "editions").first()
    fields = {name: getattr(user, name) for name in USER_FIELDS}
    add(entry(Kind.PERSON, user.username, {"user": fields, "member": member}))


def password_changed(reader_id: str) -> None:
    """Notes a new password, but not its hash, which would outlast the reader's erasure."""
    add(entry(Kind.PASSWORD, _hashed(reader_id)))


def signed_out(session_key: str, reader_id: str = "") -> None:
    """Notes the end of a reader's session, or with no reader, of one on the desk."""
    add(entry(Kind.SIGN_OUT, _hashed(reader_id + session_key)))


def webhook_changed(name: str, address: Mapping[str, str] | None) -> None:
    """Notes a webhook's new `url` and `host`, or its deletion if `address` is None."""
    add(entry(Kind.WEBHOOK, name, {"address": address}))


def feed_changed(url: str, is_polled: bool) -> None:
    (add_undoing if is_polled else add)(entry(Kind.FEED, url, {"is_polled": is_polled}))


def erased(
    reader_id: str, time: int, earlier_ids: Mapping[str, int], events: Sequence[str] = ()
) -> None:
    """Notes a reader's erasure. `earlier_ids` and `events` are hashes, from `erasures`."""
    details = {"time": time, "earlier_ids": earlier_ids, "events": events}
    add(entry(Kind.ERASURE, _hashed(reader_id), details))


def profiling_chosen(reader_id: str, profiling: bool) -> None:
    of_account = Account.objects.filter(reader_id=reader_id).values_list("profiling", flat=True)
    _of_reader(Kind.PROFILING, reader_id, profiling=profiling, of_account=of_account.first())


def privacy_changed(account: SocialAccount) -> None:
    settings = {"shares_activity": account.shares_activity, "push_off_at": account.push_off_at}
    _of_reader(Kind.PRIVACY, account.id, settings=settings)


def relations_changed(changes: Iterable[tuple[str, str, str, bool, int | None]]) -> None:
    """Notes the blocks and mutes among these, and their ends. A byline is named in the clear."""
    if not (blocks := [each for each in changes if each[2] in ("block", "mute")]):
        return
    hashed, new = erasures.hasher(), []
    earlier = erasures.merged_into({id for each in blocks for id in each[:2]})
    for reader_id, other_id, relation, stands, _ in blocks:
        details = {"relation": relation, "stands": stands, "earlier_ids": earlier[reader_id]}
        if Byline.of(other_id):
            details["byline"] = other_id
        else:
            details |= {"other": hashed(other_id), "others_earlier_ids": earlier[other_id]}
        new.append(entry(Kind.BLOCK, hashed(reader_id), details))
    add(*new)


def unsubscribed(kind: Kind, addresses: Iterable[str]) -> None:
    """Notes that these e-mail addresses, or browsers' endpoints, are to get nothing more."""
    add(*(entry(kind, _hashed(address), {"reader": None}) for address in addresses))


def subscribed(kind: Kind, address: str, reader_id: str) -> None:
    add_undoing(entry(kind, _hashed(address), {"reader": _hashed(reader_id)}))


def feeds_revoked(reader_id: str | None) -> None:
    """Notes the end of the addresses of a reader's feeds, or with None of everyone's."""
    if reader_id is None:
        add(entry(Kind.READER_FEEDS, ""))
    else:
        _of_reader(Kind.READER_FEEDS, reader_id)


def feed_revocations(reader_ids: Sequence[str]) -> dict[str, list[str]]:
    """Returns, for each reader, the sorted ids of the entries that have revoked their feeds."""
    subjects = dict(zip(reader_ids, map(erasures.hasher(), reader_ids), strict=True))
    rows = JournalEntry.objects.filter(kind=Kind.READER_FEEDS).values_list("subject", "id")
    found = defaultdict(list)
    for subject, id in sql.among(rows, "subject", ["", *subjects.values()]):
        found[subject].append(id)
    return {id: sorted(found[""] + found[subject]) for id, subject in subjects.items()}


def _of_reader(kind: Kind, reader_id: str, **details: Any) -> None:
    """Adds an entry about a reader, with the merged ids that a backup may have them under."""
    earlier_ids = erasures.merged_into([reader_id])[reader_id]
    add(entry(kind, _hashed(reader_id), {**details, "earlier_ids": earlier_ids}))


def _hashed(text: str) -> str:
    return erasures.hasher()(text)
