"""Counts each must-know story's reach, and sets its price. It runs several times a minute."""

from newsrec.models import Pacing
from newsrec.rules.reach import count_next_batch
from newsrec.storage import exposure_queue
from newsrec_core.time import SECOND
from ranking.pacing import Reach, price

LAST_PAGES_WITHIN = 5 * SECOND  # of the deadline, by when they have all reached the log


def pace(time: int) -> str:
    running = list(Pacing.objects.filter(finished=False, since__lte=time).select_related("rule"))
    if running:
        exposure_queue.drain()
    for pacing in running:
        _pace(pacing, time)
    return f"Must-know stories paced: {len(running)}"


def _pace(pacing: Pacing, time: int) -> None:
    rule, goal = pacing.rule.for_engine(), pacing.rule.reach or 1
    reach, mark, behind = count_next_batch(pacing, rule)
    time_left = max(0, rule.ends_at - time) / max(1, rule.ends_at - pacing.since)
    # An editor's change may have started the count again meanwhile.
    Pacing.objects.filter(pk=pacing.pk, since=pacing.since, exposures=pacing.exposures).update(
        **reach._asdict(),
        **mark._asdict(),
        price=price(reach, Reach(pacing.active, pacing.reached), goal, time_left),
        finished=time >= rule.ends_at + LAST_PAGES_WITHIN and not behind,
    )
