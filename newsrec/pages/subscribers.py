"""Says who is a subscriber by the publisher's own word: a profile, or a server's `subscribe`.

The latest word stands. Unlike `Reader.is_subscriber`, this takes no browser's word for it.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from newsrec.models import ReaderProfile
from newsrec.storage.log import subscriptions
from newsrec_core.reader import Profile

FIELDS = ("subscriber", "subscriber_as_of")
Fields = Mapping[str, Any]  # of a profile


def is_proven(reader_id: str) -> bool:
    """Returns whether a reader may be shown what is behind the paywall."""
    return bool(profile_of(reader_id).get("subscriber"))


def profile_of(reader_id: str, names: Sequence[str] = FIELDS) -> dict[str, Any]:
    """Returns these fields of a reader's profile, if they have one, with any later subscription."""
    stored = ReaderProfile.objects.filter(id=reader_id).values(*names).first() or {}
    return _with_event(stored, subscriptions.latest([reader_id]).get(reader_id))


def all_profiles() -> Iterator[dict[str, Any]]:
    """Yields every profile with any later subscription, and then subscribers who have none."""
    subscribed = subscriptions.latest()
    for stored in ReaderProfile.objects.order_by("id").values().iterator():
        yield _with_event(stored, subscribed.pop(stored["id"], None))
    for reader_id, time in sorted(subscribed.items()):
        yield _with_event({"id": reader_id}, time)


def stated() -> dict[str, Profile]:
    """Returns, by reader, each profile that says whether they subscribe, with nothing else."""
    rows = ReaderProfile.objects.filter(subscriber__isnull=False).values_list("id", *FIELDS)
    return {id: Profile(subscriber=pays, subscriber_as_of=as_of) for id, pays, as_of in rows}


def _with_event(profile: Fields, subscribed_at: int | None) -> dict[str, Any]:
    """Returns a profile's fields as they stand after a `subscribe` at this time, if any."""
    as_of = profile.get("subscriber_as_of")
    if subscribed_at is None or (as_of is not None and as_of >= subscribed_at):
        return dict(profile)
    return {**profile, "subscriber": True, "subscriber_as_of": subscribed_at}


def word_to_store(stored: Fields, given: Fields, now: int) -> dict[str, Any]:
    """Returns the `FIELDS` to store: the given ones, unless they are empty or older."""
    if given.get("subscriber") is not None:
        as_of, before = given.get("subscriber_as_of"), stored.get("subscriber_as_of")
        as_of = now if as_of is None else min(as_of, now)
        if before is None or as_of >= before:
            return {"subscriber": given["subscriber"], "subscriber_as_of": as_of}
    return {name: stored.get(name) for name in FIELDS}
