"""Applies what Ghost's webhooks deliver, so that a late delivery undoes no later one.

A delivery doesn't name its event, and one change sends several at once, in no fixed order. Each
holds the whole post, so the one with the latest change, and then the latest signature, stands.
"""

from contextlib import ExitStack, suppress

from redis import RedisError

from newsrec.articles import editing
from newsrec.audit.entries import Actor
from newsrec.base.outcome import Outcome
from newsrec.base.time import LATEST
from newsrec.sources.cms import ghost, versions
from newsrec.sources.cms.posts import BadPost, value_at
from newsrec.storage import redis
from newsrec.storage.lease import Lease
from newsrec.storage.mongo import Document
from newsrec_core.time import DAY

_REMEMBERED_FOR = DAY  # far longer than a signature is good for


def apply(actor: Actor, payload: object, signed_at: int) -> Outcome:
    """Publishes or withdraws a delivery's post. Any other, such as a member's, changes nothing."""
    if (change := value_at(payload, "post")) is None:
        return Outcome()
    row, changed_at = _row_in(change)
    with ExitStack() as stack:
        with suppress(RedisError):  # Ghost would not send it again
            stack.enter_context(Lease(f"ghost:{row['id']}").taken(wait=True))
            if not _note_if_latest(row["id"], changed_at, signed_at):
                return Outcome(unchanged=1)
        rows, outdated, untitled = versions.compared([row])
        if untitled:
            raise BadPost("has no title")
        return editing.write(actor, rows) + Outcome(unchanged=len(outdated))


def _row_in(change: object) -> tuple[Document, int]:
    """Returns the row for a change, and its time. A deletion is a post's last change."""
    current, previous = value_at(change, "current"), value_at(change, "previous")
    if current and isinstance(current, dict):
        row = ghost.row_of(current)
        return row, row.get("updated_at", 0)
    if current or not isinstance(previous, dict):
        raise BadPost("has neither a current nor a previous version")
    return ghost.row_of({"id": previous.get("id"), "status": "deleted"}), LATEST


def _note_if_latest(post_id: str, changed_at: int, signed_at: int) -> bool:
    key, mark = redis.key("ghost", post_id), f"{changed_at:016}{signed_at:016}".encode()
    if (latest := redis.client().get(key)) and latest > mark:
        return False
    redis.client().set(key, mark, px=_REMEMBERED_FOR)
    return True
