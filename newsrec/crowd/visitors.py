"""Counts the reads of visitors who gave no consent, in totals that identify nobody.

Without an identifier, a reload looks like another visitor. Only the network bounds their say.
"""

from collections.abc import Collection

from newsrec.base import clock
from newsrec.base.config import config, policy
from newsrec.crowd import network_counts, weights
from newsrec.storage import rate_limits, redis
from newsrec.storage.log import visitor_reads
from newsrec.storage.log.visitor_reads import Total
from newsrec_core.article import Article
from newsrec_core.event import EventType
from newsrec_core.time import HOUR


def count_reads(articles: Collection[Article], address: str) -> None:
    """Counts one read of each article. It shares its network's say with the readers there."""
    if not articles:
        return
    network, period = weights.network_at(address), visitor_reads.period_of(clock.now())
    _, places = network_counts.add(network, [(each.id, EventType.READ.value) for each in articles])
    totals = [
        Total(article.number, period, 1, weight, int(weight > 0 and _counts_in_trends(network)))
        for article, place in zip(articles, places, strict=True)
        for weight in [weights.weight_at(place, EventType.READ)]
    ]
    visitor_reads.add(totals)


def _counts_in_trends(network: str) -> bool:
    """Admits a network's first few reads in each span, as a topic has any number of articles."""
    name = network_counts.digest(network, "trends").hex()
    limit, span = {f"trends:{name}": config().network_readers}, round(policy().trend_hours * HOUR)
    return not rate_limits.count(str(redis.shard_of(name)), limit, span)
