"""Tells a reader, once, that something they read has since been corrected or retracted."""

from itertools import islice
from typing import NamedTuple

from newsrec.articles.corrections import Notice, claim_notice, has_page, last_news, news_for
from newsrec.articles.wording import language_of
from newsrec.models import ShownNotice
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.web.app.visit import AppVisit

AT_ONCE = 5  # any others wait for the next page


class Alert(NamedTuple):
    article: int
    title: str
    language: str
    has_page: bool
    notices: list[Notice]


def claim_alerts(visit: AppVisit) -> list[Alert]:
    """Returns the corrections that the reader is due to see, and records them as shown."""
    cards, first_reads = visit.site_cache.cards, visit.history.first_reads
    corrected = [n for n, at in first_reads.items() if n in cards and cards[n].noticed_at >= at]
    if not corrected:
        return []
    shown = ShownNotice.objects.filter(reader_id=visit.reader.id).order_by("corrected_at")
    told = dict(shown.values_list("article", "corrected_at"))
    published = (number for number in corrected if cards[number].appeared_at <= visit.now)
    due = (number for number in published if cards[number].noticed_at > told.get(number, 0))
    alerts = []
    for document in list(articles.by_number(islice(due, AT_ONCE))):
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
