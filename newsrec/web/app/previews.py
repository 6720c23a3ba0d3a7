"""What the app's lists say of an article to every reader, worked out once for each change."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from django.urls import reverse

from newsrec.articles.cards import EXCERPT_LENGTH, Card
from newsrec.articles.wording import Mark, Moment, language_of, marks_of
from newsrec.base import picture_addresses
from newsrec.text.plain_text import shortened
from newsrec.web.app.prose import without_headline
from newsrec.web.app.rendering import KEPT, Renderer
from newsrec_core.article import Article

TITLE_LENGTH = 200


@dataclass(frozen=True, eq=False, slots=True)  # so that it is hashed by identity, which is quick
class Preview:
    article: Article
    card: Card
    title: str
    summary: str
    picture: str | None
    picture_alt: str
    language: str
    marks: list[Mark]
    published: datetime
    url: str


def preview(article: Article, card: Card, now: int, renderer: Renderer) -> Preview:
    return _preview(article, card, article.last_news(now), renderer)


@lru_cache(KEPT)
def _preview(article: Article, card: Card, last_news: int, _: Renderer) -> Preview:
    fields = card.fields()
    summary = fields["summary"] or without_headline(card.excerpt, fields["title"])
    return Preview(
        article=article,
        card=card,
        title=shortened(fields["title"], TITLE_LENGTH),
        summary=shortened(summary, EXCERPT_LENGTH),
        picture=picture_addresses.for_own_pages(fields["image_url"]),
        picture_alt=fields["image_alt"] or "",
        language=language_of(article, fields["title"]),
        marks=marks_of(article, last_news),
        published=Moment.of(article.published_at, last_news).at,
        url=reverse("article", args=[article.number]),
    )
