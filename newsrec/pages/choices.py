"""Turns categories and publishers up, down or off for a reader."""

from collections.abc import Mapping
from dataclasses import replace

from newsrec.models import ReaderChoice
from newsrec.pages import readers
from newsrec.social import changes
from newsrec.social.changes import RelationChange
from newsrec.storage import profile_changes, sql
from newsrec.storage.reader_states import State
from newsrec_core.byline import Byline

MOST = 200
_BARS = ("block", "mute")


class TooManyChoices(Exception):
    """A reader has too many choices. They are limited because every page loads them."""


def choose(reader_id: str, levels: Mapping[tuple[str, str], str | None]) -> None:
    """Sets the level of each facet and value, from the next page on. `None` resets one."""
    theirs = ReaderChoice.objects.filter(reader_id=reader_id)
    with sql.writing():
        before = theirs.count()
        for (facet, value), level in levels.items():
            subject = {"reader_id": reader_id, "facet": facet, "value": value.casefold()}
            theirs.filter(**subject).delete()
            if level:
                theirs.get_or_create({"level": level}, **subject)
            if facet == "publisher" and level != "off":  # a mute or a block shows as off
                publisher = Byline("publisher", value).id
                changes.apply([RelationChange(reader_id, publisher, bar, False) for bar in _BARS])
        if theirs.count() > max(before, MOST):  # a merge may have left more
            raise TooManyChoices

    def with_choices(state: State) -> State:
        # Read after the state, so that of two writes that overlap, the last has both.
        choices = readers.choices_of([reader_id]).get(reader_id, ())
        profile = replace(state.reader.profile, choices=choices)
        return state._replace(reader=replace(state.reader, profile=profile))

    profile_changes.update_states([reader_id], with_choices)
