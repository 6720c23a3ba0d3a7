"""Keeps readers' states in Redis in step with the log, and rebuilds any that Redis lacks."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl
from django.conf import settings
from redis import RedisError

from exposure.history import KEPT_IMPRESSIONS, Histories
from exposure.served import combined
from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.base.errors import StoreDown
from newsrec.base.parts import in_parts
from newsrec.models import ReaderChoice, ReaderProfile, SocialAccount
from newsrec.social import circles
from newsrec.storage import deadlines, exposure_queue, reader_states, signal_feed, sql
from newsrec.storage.log import erasures, events, exposures
from newsrec.storage.log.event_rows import Columns, as_acts, owners
from newsrec.storage.reader_lists import BY_NAME
from newsrec.storage.reader_states import State
from newsrec.text.language.tags import base_languages
from newsrec_core.arrays import NO_NUMBERS, Numbers
from newsrec_core.event import EventType
from newsrec_core.policy import Policy
from newsrec_core.reader import Choice, Profile, Reader
from newsrec_core.rule import Scope
from newsrec_core.time import DAY, MINUTE

_PROFILE_TABLES = ((ReaderProfile, "id"), (ReaderChoice, "reader_id"), (SocialAccount, "id"))


def current(reader_ids: Sequence[str], under: Policy | None = None) -> list[Reader]:
    """Returns readers with all that recall needs under a policy, by default the installation's."""
    under = under or policy()
    states = made_whole(reader_states.load(reader_ids))
    suggested = _with_lists([state.reader for state in states], under)
    return [circles.attached(reader, under) for reader in suggested]


def with_sources(reader: Reader, policy: Policy) -> Reader:
    """Returns the reader with what recall needs beyond their state: stored lists and circle."""
    [reader] = _with_lists([reader], policy)
    if reader.profile.follows:
        with suppress(StoreDown):
            return deadlines.sql(circles.attached, reader, policy)
    return reader


def _with_lists(readers: Sequence[Reader], policy: Policy) -> Sequence[Reader]:
    """Returns the readers with their stored lists. Redis is asked only if such a source is on."""
    if not (names := policy.extra_sources):
        return readers
    lists = {name: BY_NAME[name].load([reader.id for reader in readers]) for name in names}
    return [
        replace(reader, suggested={name: lists[name][place]["article"] for name in names})
        for place, reader in enumerate(readers)
    ]


def rebuilt_if_possible(state: State) -> State:
    try:
        return state if state.whole else deadlines.sql(_rebuilt, state)
    except StoreDown:
        return state


def _rebuilt(state: State) -> State:
    """Rebuilds a state from SQL, and saves it if no page could wait that long for it."""
    started, seconds = time.monotonic(), settings.STORE_TIMEOUTS.page_on_database
    [whole] = made_whole([state])
    if seconds is not None and time.monotonic() - started > seconds:
        with suppress(RedisError):  # from the start, as that page has changed the state since
            reader_states.save(made_whole(reader_states.load([state.reader.id])))
            forget_if_gone(whole.reader)
    return whole


def forget_if_gone(reader: Reader) -> None:
    """Deletes a new state if its reader was just erased or merged, which no stamp could show."""
    if len(reader.acts) or len(reader.served) or reader.profile != Profile():
        with suppress(StoreDown, RedisError):
            deadlines.sql(_forget_those_gone, [reader.id], clock.now())


def made_whole(states: Sequence[State], but: range = range(0)) -> list[State]:
    """Returns the states, with those that aren't whole rebuilt from SQL. Nothing is saved."""
    if not (lacking := [state for state in states if not state.whole]):
        return list(states)
    restored = _restored([state.reader for state in lacking], but)
    rebuilt = [
        State(reader, was.stamp, True) for reader, was in zip(restored, lacking, strict=True)
    ]
    with suppress(RedisError):
        stored = reader_states.load([reader.id for reader in restored])
        rebuilt = list(map(_with_acts_posted_since, rebuilt, stored))
    each = iter(rebuilt)
    return [state if state.whole else next(each) for state in states]


def _with_acts_posted_since(rebuilt: State, stored: State) -> State:
    """Adds the acts posted during a rebuild, or a busy reader's rebuild would restart for ever."""
    if not stored.only_gained_acts_since(rebuilt):
        return rebuilt
    posted = stored.reader.acts
    both = Histories.joined([rebuilt.reader.acts], posted, np.zeros(len(posted), np.int64))
    acts = _cut(both).acts
    return State(replace(rebuilt.reader, acts=acts), stored.stamp, True)


def apply_events(
    rows: pl.DataFrame, reader_ids: Sequence[str], sponsored: Numbers | None = None
) -> tuple[list[Reader], Histories]:
    """Adds a stretch of the log to its readers' states. Doing so twice changes nothing.

    Returns the readers, and their histories before these were cut to length.
    """
    started, sequences = clock.now(), rows["sequence"].to_numpy()
    stored = reader_states.load(reader_ids)
    states = made_whole(stored, but=range(sequences.min(), sequences.max() + 1))
    readers = [state.reader for state in states]
    histories = _with_rows(readers, rows)
    kept = _cut(histories, sponsored).split(len(readers))
    lost = reader_states.save(
        [
            State(Reader(reader.id, reader.profile, acts, reader.served), stamp, True)
            for before, (reader, stamp, _), acts in zip(stored, states, kept, strict=True)
            if not before.whole or acts.tobytes() != reader.acts.tobytes()
        ]
    )
    if lost:
        apply_events(rows.filter(pl.col("reader_id").is_in(lost)), lost, sponsored)
    _forget_those_gone(reader_ids, started)
    return readers, histories


def note_acts(new: Columns) -> None:
    """Adds just stored events to their readers' states, for their next pages."""
    started, reader_ids = clock.now(), list(set(new["reader_id"]))
    rows = {**new, "time": list(map(min, new["time"], new["received_at"]))}  # as `event_time` is
    histories = Histories.of(as_acts(rows), owners(rows, reader_ids))
    acts = _cut(histories).split(len(reader_ids))
    most = len(EventType) * max(policy().remembered_reads, KEPT_IMPRESSIONS)
    uncut = reader_states.add_acts(reader_ids, acts, most)
    _forget_those_gone(reader_ids, started)
    if uncut:  # the stream, which cuts histories to length, isn't running
        stored = events.at(range(min(new["sequence"]), max(new["sequence"]) + 1))
        if len(theirs := stored.filter(pl.col("reader_id").is_in(uncut))):
            apply_events(theirs, uncut)


def _forget_those_gone(reader_ids: Sequence[str], read_at: int) -> None:
    """Deletes the states of readers who were erased or merged just after their rows were read."""
    for reader_id in erasures.gone_since(reader_ids, read_at - MINUTE):
        exposure_queue.drain()  # so that a reader who is back is rebuilt with all their servings
        reader_states.delete(reader_id)


def as_profile(stored: ReaderProfile) -> Profile:
    languages = base_languages(stored.languages or ())
    return Profile(
        *(stored.age, stored.gender, stored.region),
        languages=languages,
        segment=stored.segment and stored.segment.casefold(),
        subscriber=bool(stored.subscriber),
        subscriber_as_of=stored.subscriber_as_of,
    )


def chosen_languages(reader_id: str) -> tuple[str, ...]:
    stored = ReaderProfile.objects.filter(id=reader_id).first()
    return as_profile(stored).languages if stored else ()


def profiles_of(reader_ids: Sequence[str]) -> dict[str, Profile]:
    reader_ids = [id for part in in_parts(reader_ids) for id in _with_any_row(part)]
    profiles = {
        profile.id: as_profile(profile)
        for part in in_parts(reader_ids)
        for profile in ReaderProfile.objects.filter(id__in=part)
    }
    for reader_id, choices in choices_of(reader_ids).items():
        profiles[reader_id] = replace(profiles.get(reader_id, Profile()), choices=choices)
    for part in in_parts(reader_ids):
        for reader_id in circles.who_follow_anyone(part):
            profiles[reader_id] = replace(profiles.get(reader_id, Profile()), follows=True)
    return profiles


def _with_any_row(reader_ids: Sequence[str]) -> list[str]:
    """Returns the readers who may have a profile. Most have none, and one query says so."""
    statement = " UNION ".join(
        f"SELECT {column} FROM {model._meta.db_table} WHERE {column} IN {sql.marks(reader_ids)}"
        for model, column in _PROFILE_TABLES
    )
    return [id for (id,) in sql.rows(statement, *[*reader_ids] * len(_PROFILE_TABLES))]


def for_scopes(reader_ids: Sequence[str], scopes: Collection[Scope]) -> dict[str, Reader]:
    """Returns each reader by id, with no more than it takes to tell if they are in these scopes."""
    if any(scope.subscriber is not None for scope in scopes):
        states = made_whole(reader_states.load(reader_ids))
        return {state.reader.id: state.reader for state in states}
    is_asked = any(scope.groups or scope.regions or scope.segments for scope in scopes)
    profiles = profiles_of(reader_ids) if is_asked else {}
    return {id: Reader(id, profiles.get(id, Profile())) for id in reader_ids}


def choices_of(reader_ids: Sequence[str]) -> dict[str, tuple[Choice, ...]]:
    """Returns each reader's choices, with muted or blocked authors and publishers as turned off."""
    choices: dict[str, dict[tuple[str, str], Choice]] = defaultdict(dict)
    for part in in_parts(reader_ids):
        theirs = ReaderChoice.objects.filter(reader_id__in=part).order_by("id")
        rows = theirs.values_list("reader_id", *Choice._fields)
        own = [(reader_id, Choice(*fields)) for reader_id, *fields in rows]
        for reader_id, choice in (*own, *circles.bylines_hidden(part)):
            choices[reader_id][choice.facet, choice.value] = choice
    return {reader_id: tuple(each.values()) for reader_id, each in choices.items()}


def _restored(readers: Sequence[Reader], but: range) -> list[Reader]:
    ids = [reader.id for reader in readers]
    kept = [reader.acts for reader in readers]
    if len(rows := events.of_readers(ids, but)):
        kept = _cut(_with_rows(readers, rows)).split(len(ids))
    served = exposures.served_to(ids, clock.now() - policy().remembered_days * DAY)
    profiles = profiles_of(ids)
    restored = []
    for reader, acts in zip(readers, kept, strict=True):
        if reader.id in served:
            reader = replace(reader, served=combined(reader.served, served[reader.id], policy()))
        restored.append(Reader(reader.id, profiles.get(reader.id, Profile()), acts, reader.served))
    return restored


def _cut(histories: Histories, sponsored: Numbers | None = None) -> Histories:
    """Returns the histories cut to length. Only long ones ask Redis what is sponsored."""
    most = policy().remembered_reads
    if np.bincount(histories.reader).max(initial=0) <= min(most, KEPT_IMPRESSIONS):
        return histories
    if sponsored is None:
        with suppress(RedisError):
            sponsored = signal_feed.sponsored()
    return histories.latest(most, NO_NUMBERS if sponsored is None else sponsored)


def _with_rows(readers: Sequence[Reader], rows: pl.DataFrame) -> Histories:
    known = [reader.acts for reader in readers]
    return Histories.joined(known, as_acts(rows), owners(rows, [reader.id for reader in readers]))
