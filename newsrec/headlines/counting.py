"""Adds sightings to a test's count, and renews its shares. One that comes again changes nothing."""

from collections.abc import Sequence
from math import log

from newsrec.headlines.decisions import decide
from newsrec.headlines.figures import figures_of
from newsrec.headlines.sightings import Showing, Sighting
from newsrec.headlines.tallies import Tallies
from newsrec.models import HeadlineCount, HeadlineReader, HeadlineTest
from newsrec.storage import sql
from newsrec.storage.log import erasures
from newsrec.storage.signal_feed import LogMark
from newsrec_core.article_counters import BAND
from newsrec_core.event import SOMEWHERE, EventType
from newsrec_core.time import MINUTE

MOST_PLACES = 40  # any visitor can name a surface, so further ones are counted as one
PERIOD_GROWTH = 1.5  # an article's appeal changes fastest while it is new

_STATE = ("place", "band", "period", "seen", "read", "dwell_seconds")


def add(count: HeadlineCount, sightings: Sequence[Sighting], reached: LogMark, now: int) -> None:
    """Counts the sightings up to a mark, unless another process has moved the count meanwhile."""
    unmoved = HeadlineCount.objects.filter(
        pk=count.pk, events=count.events, exposures=count.exposures
    )
    tallies, test = Tallies(count.tallies), count.test
    changed = _changed_readers(count, sightings, tallies)
    if not changed:
        unmoved.update(**reached._asdict())
        return
    evidence = tallies.evidence()
    decision = decide(evidence, len(test.variants))
    figures = figures_of(evidence, tallies.totals().reads, decision, test.baseline)
    has_held = count.settled_at is not None and count.leader == decision.leader
    count.settled_at = (count.settled_at if has_held else now) if decision.is_settled else None
    count.leader = decision.leader if evidence.reads.any() else None
    found = {name: getattr(count, name) for name in ("first_shown_at", "leader", "settled_at")}
    with sql.transacting():
        if unmoved.update(tallies=tallies.stored(), **found, **reached._asdict()):
            HeadlineReader.objects.bulk_create(
                changed,
                update_conflicts=True,
                update_fields=_STATE,
                unique_fields=("reader_id", "count"),
            )
            running = HeadlineTest.objects.filter(pk=test.pk, ended_at=None)
            running.update(shares=decision.shares.tolist(), figures=figures)
    # An erasure that came while these were being counted found nothing to delete.
    if gone := erasures.gone_since([reader.reader_id for reader in changed], now):
        HeadlineReader.objects.filter(count=count, reader_id__in=gone).delete()


def _changed_readers(
    count: HeadlineCount, sightings: Sequence[Sighting], tallies: Tallies
) -> list[HeadlineReader]:
    """Returns the readers of whom the sightings say something new, and moves the tallies."""
    stored = HeadlineReader.objects.filter(count=count).values("reader_id", "variant", *_STATE)
    rows = sql.among(stored, "reader_id", {each.reader_id for each in sightings})
    before = {row["reader_id"]: row for row in rows}
    readers = {id: HeadlineReader(count=count, **row) for id, row in before.items()}
    names, places = count.test.names, tallies.places()
    for each in sightings:
        reader, showing = readers.get(each.reader_id), each.showing
        if showing:
            variant, is_new = names.index(showing.name), reader is None
            if reader is None:
                reader = HeadlineReader(count=count, reader_id=each.reader_id, variant=variant)
                readers[each.reader_id] = reader
            if reader.variant != variant:  # Redis forgot, or two readers were merged
                continue
            if is_new or (each.type == EventType.IMPRESSION and not reader.seen):
                _put(reader, showing, _period(count, each.time), places)
        if reader:
            _note(reader, each)
    changed = []
    for id, reader in readers.items():
        if id in before:
            if all(getattr(reader, name) == before[id][name] for name in _STATE):
                continue
            tallies.add(HeadlineReader(**before[id]), -1)
        tallies.add(reader)
        changed.append(reader)
    return changed


def _put(reader: HeadlineReader, showing: Showing, period: int, places: set[str]) -> None:
    if len(places) < MOST_PLACES:
        places.add(showing.place)
    reader.place = showing.place if showing.place in places else ""
    reader.band, reader.period = int(BAND[min(showing.position, SOMEWHERE - 1)]), period


def _note(reader: HeadlineReader, sighting: Sighting) -> None:
    if sighting.type == EventType.IMPRESSION and sighting.showing:
        reader.seen = reader.seen or sighting.weight
    elif sighting.type == EventType.READ and (sighting.showing or reader.read):
        reader.read = reader.read or sighting.weight
        reader.dwell_seconds = max(reader.dwell_seconds, sighting.dwell_seconds)


def _period(count: HeadlineCount, time: int) -> int:
    if count.first_shown_at is None:
        count.first_shown_at = time
    return int(log(1 + max(0, time - count.first_shown_at) / MINUTE, PERIOD_GROWTH))
