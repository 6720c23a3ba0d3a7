"""An article as the app's lists show it to one reader."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.safestring import SafeString

from newsrec.articles.cards import Card
from newsrec.articles.wording import language_of, translated, when
from newsrec.text.plain_text import shortened
from newsrec.web.app.previews import TITLE_LENGTH, Preview, preview
from newsrec.web.app.rendering import Renderer
from newsrec.web.app.tickets import Ticket
from newsrec.web.app.visit import AppVisit
from newsrec_core.article import Article
from newsrec_core.slate import Reason


class Teaser(NamedTuple):
    preview: Preview
    published: str  # in words
    reason: str
    url: str
    ticket: str  # empty if nothing is to be reported
    new_pieces: int = 0  # of its story, since the reader came to it

    def card(self, renderer: Renderer, level: int, is_first: bool, in_section: bool) -> SafeString:
        """Returns its HTML, with the headline at that `level`."""
        shared = {
            "preview": self.preview,
            "level": level,
            "loads_at_once": is_first and bool(self.preview.picture),
            "in_section": in_section,
            "new_pieces": self.new_pieces,
        }
        own = {"when": self.published, "reason": self.reason, "url": self.url}
        return renderer.render("parts/card.html", shared, own | {"ticket": self.ticket})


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
    reader_id, renderer = visit.visitor.profiled_id, visit.renderer
    if cards is None:
        is_known = not visit.visitor.is_new
        cards = visit.site_cache.cards_for(reader_id or "", [number], remember=is_known)
    article = visit.catalogue.articles[number]
    shown = preview(article, cards[number], visit.now, renderer)
    ticket = Ticket(number, visit.now, request_id, position).text(reader_id) if reader_id else ""
    if isinstance(reason, Reason):
        # An advert's mark says why it is here, and no other reason may pass it off as news.
        words = translated(reason, renderer.language).about(article)
        reason = "" if article.is_sponsored else words
    published = when(article.published_at, visit.now, renderer.language)
    url = f"{shown.url}?via={ticket}" if request_id else shown.url
    return Teaser(shown, published, reason, url, ticket)
