"""Puts articles into sets of copies as they are written."""

from collections.abc import Mapping

from newsrec.articles import sketches
from newsrec.storage import articles
from newsrec.storage.lease import Lease
from newsrec.text.copies.sets import CopySets
from newsrec.text.copies.sketch import Sketch


def regroup(rewritten: Mapping[int, Sketch]) -> dict[int, int | None]:
    """Returns the `copy_of` of each of these article numbers, and updates others that change."""
    if not rewritten:
        return {}
    # Two copies that arrive together must see each other, but publishing can't need Redis.
    with Lease("copies").taken_unless_redis_is_down():
        moved = _regrouped(rewritten)
        articles.derive({n: {"copy_of": moved[n]} for n in moved.keys() - rewritten.keys()})
    return {number: moved[number] for number in rewritten}


def _regrouped(rewritten: Mapping[int, Sketch]) -> dict[int, int | None]:
    # A set is named after its first article, so the others are placed again when that changes.
    members = sketches.in_sets(rewritten.keys())
    arriving = {each.number: each.sketch for each in members} | dict(rewritten)
    known = sketches.resembling(arriving.values())
    copy_sets = CopySets(each for each in known if each.number not in arriving)
    for number, sketch in sorted(arriving.items()):
        copy_sets.add(number, sketch)
    before = {each.number: each for each in (*members, *known) if each.number not in rewritten}
    changed = [each for each in copy_sets.articles.values() if each != before.get(each.number)]
    sketches.save(changed)
    return {a.number: None if a.copy_set == a.number else a.copy_set for a in changed}
