"""Proposes C to reader A where A → B → C → A, since following C would make a mutual follow."""

from newsrec.who_to_follow.graph import store
from newsrec.who_to_follow.query import SuggestionQuery
from newsrec.who_to_follow.sources import two_hops


def propose(query: SuggestionQuery) -> list[int]:
    if not query.friends:
        return []
    closes = f"""EXISTS (
        SELECT 1 FROM newsrec_follow back
        WHERE back.reader_id = f.other_id AND back.other_id = {query.number:d})"""
    stored = store.closers_of([query.number]) if query.night else {}
    return [*stored.get(query.number, ()), *two_hops.walk(query, closes)]
