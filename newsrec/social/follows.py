"""Changes follows, blocks, mutes and what a reader lets others see. Each counts at once."""

from collections.abc import Sequence

from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.journal import notes as journal
from newsrec.models import Cause, SocialAccount, Suggestion, Trigger, Unsubscription
from newsrec.social import accounts, changes
from newsrec.social.changes import RelationChange
from newsrec.storage import profile_changes, sql
from newsrec_core.time import DAY

NAME_LENGTH = 60
CREDITED_FOR = DAY  # how long after it was suggested a follow is put down to that


class TooMany(UserError):
    def __init__(self, relation: str) -> None:
        self.most = changes.MOST[relation]
        super().__init__(f"A reader may have up to {self.most:,} {relation}s.")


def change(wanted: RelationChange) -> None:
    if wanted.fault:
        raise UserError(wanted.fault)
    with sql.writing():
        applied = changes.apply([wanted])
        if applied.refused:
            raise TooMany(wanted.relation)
        if applied.made and wanted.relation == "follow" and wanted.stands:
            _note_follow(accounts.enrolled(wanted.reader_id), accounts.enrolled(wanted.other_id))
    # Even if nothing changed: this may be the retry of a write that reached SQL and not Redis.
    bring_to_pages([wanted.reader_id])


def bring_to_pages(reader_ids: Sequence[str]) -> None:
    """Marks readers' states for a rebuild, as they hold hidden bylines and whether they follow."""
    profile_changes.update_states(reader_ids, lambda state: state._replace(whole=False))


def set_up(
    reader_id: str,
    name: str | None = None,
    shares_activity: bool | None = None,
    notifications: bool | None = None,
) -> SocialAccount:
    """Sets a reader's public name, sharing and notifications. What is `None` stays as it is."""
    with sql.writing():
        account = accounts.enrolled(reader_id)
        privacy = account.shares_activity, account.push_off_at
        if name is not None:
            account.name = " ".join(name.split())
        if shares_activity is not None:
            account.shares_activity = shares_activity
        if notifications is False and not account.push_off_at:
            Unsubscription.note(reader_id, Unsubscription.PUSH)
        if notifications is not None:
            account.push_off_at = None if notifications else account.push_off_at or clock.now()
        account.save(update_fields=["name", "shares_activity", "push_off_at"])
        if (account.shares_activity, account.push_off_at) != privacy:
            journal.privacy_changed(account)
    return account


def _note_follow(reader: SocialAccount, other: SocialAccount) -> None:
    now = clock.now()
    if reader.followers and reader.shares_activity:
        Trigger.objects.create(kind=Cause.FOLLOWED, account=other, actor=reader, time=now)
    shown = Suggestion.objects.filter(reader=reader, other=other, time__gt=now - CREDITED_FOR)
    if latest := shown.filter(position__gt=0).order_by("time").last():
        shown.filter(pk=latest.pk).update(followed_at=now)
