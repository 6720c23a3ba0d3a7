"""Decides which readers get recommendations in exports and stored lists."""

from collections.abc import Sequence

from newsrec.models import Account, OptOut, ReaderProfile
from newsrec.pages import opt_outs
from newsrec.storage import sql
from newsrec.storage.log import events, relevances

_FEW = 100  # readers, for whom asking by id is quicker than listing everyone


def everyone() -> list[str]:
    profiled = ReaderProfile.objects.values_list("id", flat=True)
    return sorted({*events.readers_since(-(2**62)), *relevances.readers(), *profiled})


def admitted(reader_ids: Sequence[str], segment: str = "") -> list[str]:
    """Returns the readers, less those who opted out of profiling or are outside the segment."""
    opt_outs.match(reader_ids)
    among = reader_ids if len(reader_ids) <= _FEW else None
    left_out, members = unprofiled(among), in_segment(segment, among) if segment else None
    return [id for id in reader_ids if id not in left_out and (members is None or id in members)]


def unprofiled(among: Sequence[str] | None = None) -> set[str]:
    found: set[str] = set()
    for rows in (OptOut.objects.all(), Account.objects.filter(profiling=False)):
        ids = rows.values_list("reader_id", flat=True)
        found.update(ids if among is None else sql.among(ids, "reader_id", among))
    return found


def in_segment(segment: str, among: Sequence[str] | None = None) -> set[str]:
    members = ReaderProfile.objects.filter(segment__iexact=segment)
    return set(
        (members if among is None else members.filter(id__in=among)).values_list("id", flat=True)
    )
