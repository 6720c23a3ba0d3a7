"""Sets readers' profiles, and whether they are profiled at all."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.forms import model_to_dict

from newsrec.base import clock
from newsrec.base.outcome import Outcome
from newsrec.base.time import format_time
from newsrec.files.columns import READERS
from newsrec.journal import notes as journal
from newsrec.models import Account, OptOut, ReaderProfile
from newsrec.pages import opt_outs, readers, subscribers
from newsrec.reports import conversions, lapses
from newsrec.storage import profile_changes, reader_lists, sql
from newsrec.storage.log import erasures
from newsrec.storage.reader_states import State

FIELDS = [column.name for column in READERS.columns if column.name != "id"]


def described(reader_id: str) -> dict[str, Any] | None:
    """Returns a reader's `FIELDS`, with any later subscription, or None if they have neither."""
    known = subscribers.profile_of(reader_id, FIELDS)
    if (as_of := known.get("subscriber_as_of")) is not None:
        known["subscriber_as_of"] = format_time(as_of)
    return dict.fromkeys(FIELDS) | known if known else None


def set_profiles(rows: Sequence[Mapping[str, Any]]) -> Outcome:
    """Sets the profile fields that each row has, from the next page on, and leaves the others."""
    latest, now = {row["id"]: row for row in rows}, clock.now()
    with transaction.atomic():
        stored = {p.id: model_to_dict(p) for p in ReaderProfile.objects.filter(id__in=latest)}
        wanted = {
            id: {**before, **row, **subscribers.word_to_store(before, row, now)}
            for id, row in latest.items()
            for before in [stored.get(id, {})]
        }
        changed = [ReaderProfile(**row) for id, row in wanted.items() if row != stored.get(id)]
        ReaderProfile.objects.bulk_create(
            changed, update_conflicts=True, update_fields=FIELDS, unique_fields=["id"]
        )
        # Each word by itself, since one that a later word has overruled still tells of a lapse.
        words = [{"id": row["id"], **subscribers.word_to_store({}, row, now)} for row in rows]
        conversions.credit_anew(lapses.note([*stored.values(), *words]))

    # Unchanged ones too: this may be the retry of a write that reached SQL and not Redis.
    def with_profile(state: State) -> State:
        profile = readers.as_profile(ReaderProfile(**wanted[state.reader.id]))
        before = state.reader.profile
        profile = replace(profile, choices=before.choices, follows=before.follows)
        return state._replace(reader=replace(state.reader, profile=profile))

    profile_changes.update_states(list(wanted), with_profile)
    added = len(latest) - len(stored)
    # To say again who is a subscriber only moves its time on, which isn't counted as a change.
    timeless = {"subscriber_as_of": None}
    updated = sum(wanted[id] | timeless != row | timeless for id, row in stored.items())
    return Outcome(added, updated, len(rows) - added - updated)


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
        reader_lists.forget_reader(reader_id)
