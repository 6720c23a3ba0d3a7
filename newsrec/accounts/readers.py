"""Sets, merges and erases readers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.forms import model_to_dict

from newsrec.accounts import social_data as social
from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.experiments import counting, unit_stats
from newsrec.files.columns import READERS
from newsrec.journal import notes as journal
from newsrec.mail import files
from newsrec.models import (
    Account,
    Endorsement,
    Mailing,
    OptOut,
    ProfileChange,
    ReaderChoice,
    ReaderProfile,
    ShownNotice,
    StoryFollow,
    Subscription,
    Unsubscription,
)
from newsrec.pages import opt_outs, readers
from newsrec.storage import (
    erased_readers,
    exposure_queue,
    profile_changes,
    reader_lists,
    reader_states,
    results,
    sql,
)
from newsrec.storage.log import erasures
from newsrec.storage.reader_states import State

FIELDS = [column.name for column in READERS.columns if column.name != "id"]
# The models with a `reader_id`, whose rows are merged and erased with their reader.
PERSONAL_DATA = (
    ReaderChoice,
    ShownNotice,
    StoryFollow,
    OptOut,
    Subscription,
    Mailing,
    Endorsement,
    Unsubscription,
)


def set_profiles(rows: Sequence[Mapping[str, Any]]) -> Outcome:
    """Sets the profile fields that each row has, from the next page on, and leaves the others."""
    latest = {row["id"]: row for row in rows}
    with transaction.atomic():
        stored = {p.id: model_to_dict(p) for p in ReaderProfile.objects.filter(id__in=latest)}
        wanted = {id: {**stored.get(id, {}), **row} for id, row in latest.items()}
        changed = [ReaderProfile(**row) for id, row in wanted.items() if row != stored.get(id)]
        ReaderProfile.objects.bulk_create(
            changed, update_conflicts=True, update_fields=FIELDS, unique_fields=["id"]
        )

    # Unchanged ones too: this may be the retry of a write that reached SQL and not Redis.
    def with_profile(state: State) -> State:
        profile = readers.as_profile(ReaderProfile(**wanted[state.reader.id]))
        before = state.reader.profile
        profile = replace(profile, choices=before.choices, follows=before.follows)
        return state._replace(reader=replace(state.reader, profile=profile))

    profile_changes.update_states(list(wanted), with_profile)
    added = len(latest) - len(stored)
    return Outcome(added, len(changed) - added, len(rows) - len(changed))


def load_profiles(rows: Sequence[Mapping[str, Any]]) -> Outcome:
    """Sets profiles from a file, but brings back no reader who was erased or merged."""
    gone = set(erasures.gone_since({row["id"] for row in rows}, 0))
    gone -= readers.profiles_of(list(gone)).keys()
    kept = [row for row in rows if row["id"] not in gone]
    return set_profiles(kept) + Outcome(unchanged=len(rows) - len(kept))


def set_profiling(reader_id: str, profiling: bool) -> None:
    opt_outs.match([reader_id])
    with sql.transacting():
        if profiling:
            changed = bool(OptOut.objects.filter(reader_id=reader_id).delete()[0])
        else:
            _, changed = OptOut.objects.get_or_create(reader_id=reader_id)
        # An account's own choice may have changed, though its reader's hasn't.
        if changed or Account.objects.filter(reader_id=reader_id).exists():
            journal.profiling_chosen(reader_id, profiling)
    if not profiling:
        _drop_lists(reader_id)


def merge(source: str, target: str) -> None:
    """Moves one reader's history to another, whose own profile wins where it has a value."""
    exposure_queue.drain()
    erasures.merge(source, target, clock.now())
    erased_readers.announce(source, merged_into=target)
    profiles = ReaderProfile.objects.in_bulk([source, target])
    if source in profiles:
        fields = [model_to_dict(profiles[id]) for id in (source, target) if id in profiles]
        known = {
            name: value for each in fields for name, value in each.items() if value is not None
        }
        set_profiles([known | {"id": target}])
    opt_outs.match([source, target])
    _copy_personal_data(source, target)
    if OptOut.objects.filter(reader_id=target).exists():  # a backup may have it for only one
        journal.profiling_chosen(target, False)
    social.merge(source, target)
    profile_changes.update_states([target], lambda state: state._replace(whole=False))
    _forget(source)
    counting.measure_again(target, clock.now())


def erase(reader_id: str) -> None:
    time, earlier_ids = clock.now(), erasures.merged_into([reader_id])[reader_id]
    if earlier_ids:  # the log is about to forget them, so a second try couldn't note them
        journal.erased(reader_id, time, earlier_ids)
    events = erasures.erase(reader_id, time)
    _erase_outside_the_log(reader_id)
    # Only now, since a backup that has the entry is taken to have all of the erasure.
    journal.erased(reader_id, time, earlier_ids, events)


def erase_again(reader_id: str, time: int) -> None:
    """Repeats an erasure in a restored site.

    The log is backed up last, so it may have the erasure already, and a new history after it.
    """
    if not erasures.gone_since([reader_id], time):
        erasures.erase(reader_id, time)
    _erase_outside_the_log(reader_id)


def _erase_outside_the_log(reader_id: str) -> None:
    opt_outs.match([reader_id])
    files.erase(_addresses_of(reader_id))
    _forget(reader_id)
    erased_readers.announce(reader_id)
    exposure_queue.drain()  # which now drops this reader's exposures
    # Last, so that its owner is still signed in to try again if a store was out of reach.
    Account.objects.filter(reader_id=reader_id).delete()


def _addresses_of(reader_id: str) -> set[str]:
    rows = (
        *Account.objects.filter(reader_id=reader_id).values_list("email"),
        *ReaderProfile.objects.filter(id=reader_id).values_list("email"),
        *Subscription.objects.filter(reader_id=reader_id).values_list("email", "asked_email"),
    )
    return {address for row in rows for address in row if address}


def _copy_personal_data(source: str, target: str) -> None:
    if Subscription.objects.filter(reader_id=source, confirmed_at__isnull=False).exists():
        Subscription.objects.filter(reader_id=target, confirmed_at=None).delete()
    for model in PERSONAL_DATA:
        rows = model.objects.filter(reader_id=source).values()
        copies: list[Any] = [model(**{**row, "id": None, "reader_id": target}) for row in rows]
        model.objects.bulk_create(copies, ignore_conflicts=True)


def _forget(reader_id: str) -> None:
    social.erase(reader_id)
    unit_stats.forget(reader_id)
    for model in PERSONAL_DATA:
        model.objects.filter(reader_id=reader_id).delete()
    ReaderProfile.objects.filter(id=reader_id).delete()
    ProfileChange.objects.filter(reader_id=reader_id).delete()
    results.forget_readers([reader_id])
    _drop_lists(reader_id)
    reader_states.delete(reader_id)


def _drop_lists(reader_id: str) -> None:
    for lists in reader_lists.BY_NAME.values():
        lists.forget([reader_id])
