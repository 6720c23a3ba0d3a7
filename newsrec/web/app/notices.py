"""Tells a reader, once, that something they read has since been corrected or retracted."""

from functools import partial
from typing import NamedTuple

from newsrec.articles.corrections import Notice, claim_notice, has_page, last_news, news_for
from newsrec.articles.wording import language_of
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.web.app.visit import AppVisit
from newsrec_core.arrays import among

AT_ONCE = 5  # any others wait for the next page


class Alert(NamedTuple):
    article: int
    title: str
    language: str
    has_page: bool
    notices: list[Notice]


def claim_alerts(visit: AppVisit) -> list[Alert]:
    """Returns the corrections that the reader is due to see, and records them as shown."""
    noticed, cards = visit.site_cache.noticed, visit.site_cache.cards
    if not len(noticed):
        return []
    reads, told = visit.history.reads, dict(visit.records.told)
    theirs = reads.compress(among(reads["article"].copy(), noticed))
    first_reads = dict(theirs[["article", "time"]][::-1].tolist())
    due = [
        number
        for number, at in first_reads.items()
        if cards[number].noticed_at >= max(at, told.get(number, 0) + 1)
        and cards[number].appeared_at <= visit.now
    ]
    return visit.with_sql(partial(_claimed, visit, due[:AT_ONCE], first_reads)) if due else []


def _claimed(visit: AppVisit, due: list[int], first_reads: dict[int, int]) -> list[Alert]:
    alerts, told = [], dict(visit.records.told)
    for document in list(articles.by_number(due)):
        number = document["number"]
        unseen = news_for(document, first_reads[number], told.get(number, 0))
        # Claimed even if none is for this reader, so that their next page needn't look again.
        if claim_notice(visit.reader.id, number, last_news(document)) and unseen:
            alerts.append(_alert(document, unseen, visit.now))
    return alerts


def _alert(document: Document, unseen: list[Notice], now: int) -> Alert:
    article, title = articles.facts(document), document["title"]
    linked = has_page(article, "retraction" in document, now)
    return Alert(article.number, title, language_of(article, title), linked, unseen)
