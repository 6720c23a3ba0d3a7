"""Merges, erases and downloads a reader, by what each capability's `personal_data.py` declares.

The log goes first, since writers that are under way learn from it that a reader has gone.
"""

from collections.abc import Iterator
from functools import cache

from newsrec.base import clock
from newsrec.base.declarations import declarations
from newsrec.journal import notes as journal
from newsrec.mail import files
from newsrec.storage import exposure_queue
from newsrec.storage.log import erasures
from newsrec.storage.mongo import Document
from newsrec.storage.reader_data import PersonalData


@cache
def personal_data() -> list[PersonalData]:
    """Returns every declaration, in the order of their phases."""
    found = (each for module in declarations("personal_data") for each in module.PERSONAL_DATA)
    return sorted(found, key=lambda each: each.phase.value)


def merge(source: str, target: str) -> None:
    """Moves all that is held on one reader to another, except for their sign-in to the app."""
    if source == target:
        return
    exposure_queue.drain()
    erasures.merge(source, target, clock.now())
    for each in personal_data():
        each.merge(source, target)


def erase(reader_id: str) -> None:
    time, earlier_ids = clock.now(), erasures.merged_into([reader_id])[reader_id]
    if earlier_ids:  # the log is about to forget them, so a second try couldn't note them
        journal.erased(reader_id, time, earlier_ids)
    events = erasures.erase(reader_id, time)
    _erase_outside_the_log(reader_id)
    # Only now, since a backup that has the entry is taken to have all of the erasure.
    journal.erased(reader_id, time, earlier_ids, events)


def erase_again(reader_id: str, time: int) -> None:
    """Repeats an erasure in a restored site.

    The log is backed up last, so it may have the erasure already, and a new history after it.
    """
    if not erasures.gone_since([reader_id], time):
        erasures.erase(reader_id, time)
    _erase_outside_the_log(reader_id)


def download(reader_id: str) -> Document:
    """Returns all that is held on a reader. Declarations may share a key whose value is a dict."""
    exposure_queue.drain()  # so that the last second's pages are in the log too
    whole: Document = {}
    for part in (each.download(reader_id) for each in personal_data() if callable(each.download)):
        for key, value in part.items():
            whole[key] = whole[key] | (value or {}) if whole.get(key) else value
    return whole


def stored_ids() -> Iterator[str]:
    """Yields the id of every reader who has a row in SQL, some of them more than once."""
    yield from erasures.reader_ids()
    for each in personal_data():
        yield from each.reader_ids()


def _erase_outside_the_log(reader_id: str) -> None:
    # Mail is found by its address, so it goes while the records still have that.
    files.erase({a for each in personal_data() for a in each.addresses(reader_id) if a})
    for each in personal_data():
        each.erase(reader_id)
