"""Applies what Ghost's webhooks deliver, so that a late delivery undoes no later one.

A delivery doesn't name its event, and one change sends several at once, in no fixed order. Each
holds the whole post, so the one with the latest change, and then the latest signature, stands.
"""

from newsrec.articles import editing, editions
from newsrec.audit.entries import Actor
from newsrec.base.outcome import Outcome
from newsrec.base.time import LATEST
from newsrec.sources.cms import ghost, versions
from newsrec.sources.cms.posts import BadPost, value_at
from newsrec.storage import deliveries
from newsrec.storage.mongo import Document


def apply(actor: Actor, payload: object, signed_at: int) -> Outcome:
    """Publishes or withdraws a delivery's post. Any other, such as a member's, changes nothing."""
    if (change := value_at(payload, "post")) is None:
        return Outcome()
    row, changed_at = _row_in(change)
    sender = f"ghost {row['id']}{editions.in_words(actor.editions)}"
    try:
        # Ghost sends nothing again, so a delivery waits for its turn.
        with deliveries.in_turn(sender, changed_at * LATEST + signed_at, wait=True):
            rows, outdated, untitled = versions.compared([row], actor.editions)
            if untitled:
                raise BadPost("has no title")
            return editing.write(actor, rows) + Outcome(unchanged=len(outdated))
    except deliveries.OutOfTurn:
        return Outcome(unchanged=1)


def _row_in(change: object) -> tuple[Document, int]:
    """Returns the row for a change, and its time. A deletion is a post's last change."""
    current, previous = value_at(change, "current"), value_at(change, "previous")
    if current and isinstance(current, dict):
        row = ghost.row_of(current)
        return row, row.get("updated_at", 0)
    if current or not isinstance(previous, dict):
        raise BadPost("has neither a current nor a previous version")
    return ghost.row_of({"id": previous.get("id"), "status": "deleted"}), LATEST
