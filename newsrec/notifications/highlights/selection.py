"""Chooses a reader's highlights."""

from dataclasses import replace

import numpy as np

from exposure.newsletters import HIGHLIGHTS
from newsrec.articles import editions
from newsrec.engine import SOURCES, context_for, recommend
from newsrec.models import Mailing, Subscription
from newsrec.pages import readers
from newsrec.policy.variants import Treatment
from newsrec_core.arrays import numbers
from newsrec_core.query import Query
from newsrec_core.reader import SERVING
from newsrec_core.slate import Pick
from newsrec_core.time import DAY
from ranking import filters
from ranking.marks import SPONSORED
from recall.newest import NEWEST

MAX_AGE = 3 * DAY
REMEMBERED = 60  # mails


def highlights(subscription: Subscription, treatment: Treatment, time: int) -> list[Pick]:
    """Returns a reader's picks, without articles that were recalled only for being new.

    A mail needn't be full, so other languages never make it up. None is sent for adverts alone.
    """
    reader_id, policy = subscription.reader_id, replace(treatment.policy, fresh_share=0)
    if not policy.mail_articles:
        return []
    earlier = Mailing.objects.filter(reader_id=reader_id).order_by("-time")[:REMEMBERED]
    sent = [(time, number, 0) for mailing in earlier for number in mailing.articles]
    # What pages have shown may still be worth a mail; what mails have shown is not.
    reader = replace(readers.current([reader_id], policy)[0], served=np.array(sent[::-1], SERVING))
    query = Query(reader, time, limit=2 * policy.mail_articles, max_age=MAX_AGE, surface=HIGHLIGHTS)
    query = replace(query, asked_in=tuple(subscription.asked_in))
    if subscription.editions:
        query = replace(query, labels={"edition": editions.folded(subscription.editions)})
    slate, trace = recommend(query, treatment.snapshot, policy)
    if slate.restarted:
        return []
    others = [source != NEWEST for source in SOURCES]
    vouched_for = trace.candidates.articles[trace.candidates.ranks[others].any(axis=0)]
    good = [p for p in slate.picks if p.reason != NEWEST.reason or p.article in vouched_for]
    context = context_for(query, treatment.snapshot, policy)
    readable = filters.keep(context, numbers(slate.articles), [filters.foreign])
    chosen = [pick for pick in good if pick.article in readable][: policy.mail_articles]
    return chosen if any(pick.reason != SPONSORED for pick in chosen) else []
