"""Proposes C to reader A where A → B → C → A, since following C would make a mutual follow."""

from newsrec.who_to_follow.asker import Asker
from newsrec.who_to_follow.graph import store
from newsrec.who_to_follow.sources import two_hops


def propose(asker: Asker) -> list[int]:
    if not asker.friends:
        return []
    closes = f"""EXISTS (
        SELECT 1 FROM newsrec_follow back
        WHERE back.reader_id = f.other_id AND back.other_id = {asker.number:d})"""
    stored = store.closers_of([asker.number]) if asker.night else {}
    return [*stored.get(asker.number, ()), *two_hops.walk(asker, closes)]
