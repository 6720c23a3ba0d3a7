"""Matches the opt-outs that a restore knew only by hash with their readers."""

from collections.abc import Iterable

from newsrec.models import HashedOptOut, OptOut
from newsrec.storage import sql
from newsrec.storage.log import erasures


def match(reader_ids: Iterable[str]) -> None:
    """Gives an `OptOut` to each of these readers for whom one is waiting."""
    if not HashedOptOut.objects.exists():
        return
    waiting, hashed = set(HashedOptOut.objects.values_list("digest", flat=True)), erasures.hasher()
    for reader_id in reader_ids:
        if (digest := hashed(reader_id)) in waiting:
            with sql.transacting():
                if HashedOptOut.objects.filter(digest=digest).delete()[0]:
                    OptOut.objects.get_or_create(reader_id=reader_id)
