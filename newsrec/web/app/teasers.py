"""An article as the app's lists show it."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.urls import reverse

from newsrec.articles.cards import EXCERPT_LENGTH, Card
from newsrec.articles.wording import Mark, Moment, in_words, language_of, marks_of
from newsrec.base import picture_addresses
from newsrec.text.plain_text import shortened
from newsrec.web.app.prose import without_headline
from newsrec.web.app.tickets import Ticket
from newsrec.web.app.visit import AppVisit
from newsrec_core.article import Article
from newsrec_core.slate import Reason

TITLE_LENGTH = 200


@dataclass(frozen=True)
class Teaser:
    article: Article
    card: Card
    title: str
    summary: str
    picture: str | None
    picture_alt: str
    language: str
    marks: list[Mark]
    published: Moment
    reason: str
    url: str
    ticket: str  # empty if nothing is to be reported
    new_pieces: int = 0  # of its story, since the reader came to it


@dataclass(frozen=True)
class Gone:
    """An article in a reader's own list that no longer has a page."""

    number: int
    title: str  # only if it has merely expired, since a withdrawal may have been for its words
    language: str
    reason: str
    ticket: str = ""  # by which it can be removed from Saved
    is_gone = True

    @classmethod
    def of(cls, visit: AppVisit, article: Article, reason: str) -> "Gone":
        if article.withdrawn or article.published_at > visit.now:
            return cls(article.number, "", "", reason)
        title = shortened(visit.site_cache.cards[article.number].fields()["title"], TITLE_LENGTH)
        return cls(article.number, title, language_of(article, title), reason)


def teaser(
    visit: AppVisit,
    number: int,
    reason: Reason | str,
    request_id: str = "",
    position: int = 0,
    cards: Mapping[int, Card] | None = None,  # of the page, if the engine served one
) -> Teaser:
    reader_id, is_known = visit.visitor.profiled_id, not visit.visitor.is_new
    if cards is None:
        cards = visit.site_cache.cards_for(reader_id or "", [number], remember=is_known)
    article, card = visit.catalogue.articles[number], cards[number]
    fields = card.fields()
    ticket = Ticket(number, visit.now, request_id, position).text(reader_id) if reader_id else ""
    summary = fields["summary"] or without_headline(card.excerpt, fields["title"])
    if article.kind == "sponsored" and isinstance(reason, Reason):
        reason = ""  # its mark says why it is here, and no other reason may pass it off as news
    return Teaser(
        article=article,
        card=card,
        title=shortened(fields["title"], TITLE_LENGTH),
        summary=shortened(summary, EXCERPT_LENGTH),
        picture=picture_addresses.for_own_pages(fields["image_url"]),
        picture_alt=fields["image_alt"] or "",
        language=language_of(article, fields["title"]),
        marks=marks_of(article, visit.now),
        published=Moment.of(article.published_at, visit.now),
        reason=reason if isinstance(reason, str) else in_words(reason, article),
        url=reverse("article", args=[number], query={"via": ticket} if request_id else None),
        ticket=ticket,
    )
