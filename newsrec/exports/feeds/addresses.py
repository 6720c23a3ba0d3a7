"""Issues, looks up and revokes the addresses of readers' feeds.

An address's token is a signature of its reader's id, from which the id can't be read. Asking again
gives the same token, even after a restore, until it is revoked or its reader is erased or merged.
"""

from collections.abc import Collection, Sequence
from hashlib import sha256

import orjson
from django.utils.crypto import salted_hmac

from newsrec.base import clock
from newsrec.journal import notes as journal
from newsrec.mail.links import link_to
from newsrec.models import FeedAddress
from newsrec.storage import sql
from newsrec.storage.log import erasures

FORMATS = ("rss", "json")
COLUMNS = ("token", *(f"{name}_url" for name in FORMATS))


def issue(
    reader_ids: Sequence[str], query: str, editions: Collection[str] = ()
) -> list[dict[str, str]]:
    """Returns each reader's `COLUMNS`. The URLs end in the query, and keep to these editions."""
    now, bound = clock.now(), sorted(editions)
    gone, revoked = erasures.gone_times(reader_ids), journal.feed_revocations(reader_ids)
    tokens = [_signature(id, bound, gone.get(id, 0), revoked[id]) for id in reader_ids]
    rows = [
        FeedAddress(digest=_digest(token), reader_id=id, editions=bound, issued_at=now)
        for id, token in zip(reader_ids, tokens, strict=True)
    ]
    with sql.transacting():
        FeedAddress.objects.bulk_create(rows, 500, ignore_conflicts=True)
    if gone_meanwhile := erasures.gone_since(reader_ids, now + 1):
        FeedAddress.objects.filter(reader_id__in=gone_meanwhile).delete()
    ending = f"?{query}" if query else ""
    return [
        {"token": token}
        | {f"{name}_url": link_to(f"reader-{name}", token) + ending for name in FORMATS}
        for token in tokens
    ]


def find(token: str) -> FeedAddress | None:
    return FeedAddress.objects.filter(digest=_digest(token)).first()


def revoke(reader_id: str | None) -> None:
    """Ends a reader's addresses, or with None everyone's. The next to be issued are new ones."""
    rows = FeedAddress.objects.all()
    with sql.writing():
        (rows if reader_id is None else rows.filter(reader_id=reader_id)).delete()
        journal.feeds_revoked(reader_id)


def _signature(*facts: object) -> str:
    signed = salted_hmac("newsrec reader feed", orjson.dumps(facts), algorithm="sha256")
    return signed.hexdigest()[:40]


def _digest(token: str) -> str:
    return sha256(token.encode()).hexdigest()
