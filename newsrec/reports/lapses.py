"""Remembers when readers stopped paying, which tells a return from a renewal."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import polars as pl

from newsrec.models import Lapse, ReaderProfile
from newsrec.pages.subscribers import Fields
from newsrec.storage import sql
from newsrec.storage.log import subscriptions

_SCHEMA = pl.Schema({"reader_id": pl.String, "lapsed_at": pl.Int64})


def note(profiles: Iterable[Fields]) -> set[str]:
    """Stores the new lapses that these profiles tell of, and returns who has since come back.

    A CMS may repeat its word daily, so only the first after each `subscribe` is kept.
    """
    said = {(p["id"], p["subscriber_as_of"]) for p in profiles if p.get("subscriber") is False}
    subscribed = subscriptions.times({id for id, _ in said})
    lapsed = defaultdict(list)
    for id, time in sql.among(
        Lapse.objects.values_list("reader_id", "time"), "reader_id", subscribed
    ):
        lapsed[id].append(time)
    new = []
    for id, time in sorted(said):
        since = max((each for each in subscribed.get(id, ()) if each <= time), default=None)
        if since is not None and not any(since <= each <= time for each in lapsed[id]):
            lapsed[id].append(time)
            new.append((id, time))
    sql.insert_new(Lapse, ("reader_id", "time"), new)
    return {id for id, time in new if time < max(subscribed[id])}


def of_readers(reader_ids: Collection[str]) -> pl.DataFrame:
    """Returns a `reader_id` and a `lapsed_at` for each lapse of a few readers, in order of time."""
    # A profile's word has no `Lapse` yet if it was imported before the subscription that it ended.
    profiles = ReaderProfile.objects.filter(id__in=reader_ids, subscriber=False)
    rows = [
        *Lapse.objects.filter(reader_id__in=reader_ids).values_list("reader_id", "time"),
        *profiles.values_list("id", "subscriber_as_of"),
    ]
    return pl.DataFrame(rows, _SCHEMA, orient="row").sort("lapsed_at")
