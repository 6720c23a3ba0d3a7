"""Lets an editor reword or remove a correction or a retraction, and audits that."""

from newsrec.articles import corrections, editions, publishing
from newsrec.articles.changes import Mode
from newsrec.audit.entries import Actor, Kind
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.storage import articles
from newsrec.storage.lease import Lease


def amend(
    actor: Actor, article_id: str, kind: str, note: str, new: str | None, tell_again: bool = False
) -> bool:
    """Gives a notice the `new` words, or removes it. Returns False if it changed nothing.

    The notice is named by its words, so a second press or a stale form changes no other.
    """
    with Lease(f"article:{article_id}").taken_unless_redis_is_down():
        if (document := articles.get(article_id)) is None:
            return False
        editions.require_own(actor.editions, document)
        standing = {(str(each.kind), each.note): each for each in corrections.notices_of(document)}
        if new == note or (notice := standing.get((kind, note))) is None:
            return False
        if (kind, new) in standing:
            raise UserError("The article has a note with those words already. Remove this one.")
        fields = corrections.amended(document, notice, new, clock.now(), tell_again)
        publishing.published([fields | {"id": article_id}], mode=Mode.EDIT, bound=actor.editions)
    verb = f"{'reworded' if new else 'removed'} a {kind} of"
    actor.did(verb, Kind.ARTICLE, document["_id"], {kind: note}, {kind: new})
    return True
