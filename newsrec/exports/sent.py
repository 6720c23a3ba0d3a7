"""Records what newsletters have sent, as exposures, and looks that up."""

from collections.abc import Sequence
from dataclasses import replace

from exposure.newsletters import EXPORTED, FETCHED
from exposure.record import Exposure
from exposure.served import combined, of_newsletters
from newsrec.base.config import policy
from newsrec.base.parts import in_parts
from newsrec.pages.batch_site import OfflineSite
from newsrec.storage import reader_states
from newsrec.storage.log import exposures
from newsrec.storage.reader_states import State
from newsrec_core.time import DAY

AT_ONCE = 2000  # short transactions, so that live events aren't held up


def to(
    reader_ids: Sequence[str], site: OfflineSite, at_least: int = 0
) -> dict[str, list[Exposure]]:
    """Returns each reader's newsletters, oldest first, as far back as servings are remembered."""
    since = site.time - max(site.policy.remembered_days * DAY, at_least)
    found: dict[str, list[Exposure]] = {reader_id: [] for reader_id in reader_ids}
    for each in exposures.on_surfaces((EXPORTED, FETCHED), reader_ids, since):
        found[each.reader_id].append(each)
    return found


def record(newsletters: Sequence[Exposure]) -> None:
    """Logs exported newsletters, and uses their articles up on their readers' pages too."""
    for part in in_parts(newsletters, AT_ONCE):
        exposures.append(part)
        by_reader = {each.reader_id: each for each in part}
        waiting = list(by_reader)
        while waiting:  # a reader with no state gets theirs from the log
            stored = (state for state in reader_states.load(waiting) if state.stamp)
            waiting = reader_states.save([_with(s, by_reader[s.reader.id]) for s in stored])


def _with(state: State, newsletter: Exposure) -> State:
    served = combined(state.reader.served, of_newsletters([newsletter]), policy())
    return state._replace(reader=replace(state.reader, served=served))
