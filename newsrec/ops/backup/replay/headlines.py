"""Applies the journal's entries about headline tests."""

from newsrec.audit.entries import COMMAND_LINE
from newsrec.headlines import lifecycle
from newsrec.models import JournalEntry
from newsrec.storage import articles


def apply(entries: list[JournalEntry]) -> None:
    """Ends each test as an editor did, or removes it if they had removed or replaced it."""
    latest = {each.subject: each.details for each in entries}
    for id, document in articles.by_id(latest).items():
        test, ended = lifecycle.latest(document), latest[id]
        if test and test.started_at == ended.get("started_at"):
            ending = lifecycle.Ending(ended["ending"])
            lifecycle.end(COMMAND_LINE, test, document, ending, ended["winner"])
        else:
            lifecycle.remove(COMMAND_LINE, document)
