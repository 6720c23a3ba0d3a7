"""The addresses of a reader's feeds. What was sent to them is among their pages in the log."""

from newsrec.models import FeedAddress
from newsrec.storage import sql
from newsrec.storage.reader_data import listed, table


def _merge(source: str, target: str) -> None:
    with sql.transacting():
        FeedAddress.objects.filter(reader_id=source).update(reader_id=target)


PERSONAL_DATA = (
    table(
        FeedAddress,
        lambda id: {"feeds": listed(FeedAddress.objects.filter(reader_id=id), "issued_at")},
        merge=_merge,
    ),
)
