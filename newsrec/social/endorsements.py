"""Copies likes and shares from the log to Django's database, where follows can join them.

Those of a sponsored article are left out, as they may move no page, suggestion or notification.
"""

from collections.abc import Collection, Mapping

from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.base.parts import in_parts
from newsrec.models import Bookmark, Cause, Endorsement, SocialAccount, Trigger
from newsrec.storage import articles, sql
from newsrec.storage.log import erasures, events, likes
from newsrec.storage.log.likes import Pair
from newsrec_core.time import DAY, HOUR, MINUTE

KEPT = 30 * DAY
EVENTS_AT_ONCE = 50_000
_REREAD = 2000  # events; going over so few again costs less than a write to say that they were seen
_BOOKMARK = Bookmark.objects.filter(name="likes")


def catch_up() -> None:
    """Copies the likes and shares that are new. Any number of processes may do so at once."""
    end = events.last_sequence()
    while (start := _position()) < end:
        now, stop = clock.now(), min(end, start + EVENTS_AT_ONCE)
        pairs = likes.touched(range(start + 1, stop + 1), now - KEPT)
        if not pairs and end - start < _REREAD:
            return
        sponsored = set(articles.sponsored().tolist() if pairs else ())
        standing = likes.standing({pair for pair in pairs if pair[1] not in sponsored})
        with sql.writing():
            if _position() == start:
                _replace(pairs, standing)
                _add_triggers(standing, since=now - round(policy().push_window_hours * HOUR))
                Bookmark.objects.update_or_create(name="likes", defaults={"place": stop})
        # The events may have been read just before their reader was erased or merged.
        for reader_id in erasures.gone_since({id for id, _ in standing}, now - MINUTE):
            theirs = {pair for pair in standing if pair[0] == reader_id}
            _replace(theirs, likes.standing(theirs))


def forget(sponsored: Collection[int]) -> None:
    """Deletes the copies that were made before these articles were known to be sponsored."""
    for part in in_parts(sponsored):
        Endorsement.objects.filter(article__in=part).delete()


def _position() -> int:
    return _BOOKMARK.values_list("place", flat=True).first() or 0


def _replace(pairs: set[Pair], standing: Mapping[Pair, int]) -> None:
    sql.run_each("DELETE FROM newsrec_endorsement WHERE reader_id = %s AND article = %s", [*pairs])
    rows = [(*pair, time) for pair, time in standing.items()]
    sql.insert_new(Endorsement, ("reader_id", "article", "time"), rows)


def _add_triggers(standing: Mapping[Pair, int], since: int) -> None:
    fresh = sorted((time, *pair) for pair, time in standing.items() if time >= since)
    sharing = SocialAccount.objects.filter(followers__gt=0, shares_activity=True)
    for part in in_parts(fresh):
        numbers = dict(sharing.filter(id__in={id for _, id, _ in part}).values_list("id", "number"))
        Trigger.objects.bulk_create(
            Trigger(kind=Cause.LIKED, article=article, actor_id=numbers[reader_id], time=time)
            for time, reader_id, article in part
            if reader_id in numbers
        )
