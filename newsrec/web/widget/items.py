"""Turns picks into the widget's JSON. Anyone may ask, so it holds only what the widget shows."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import urljoin

import orjson
from django.urls import get_script_prefix, reverse

from newsrec.articles.cards import Card
from newsrec.base.config import config
from newsrec.pages.layouts import Layout
from newsrec.pages.site_cache import SiteCache
from newsrec.text.language.tags import base_language
from newsrec.text.plain_text import shortened
from newsrec.web.app.prose import without_headline
from newsrec.web.widget import passes
from newsrec.web.widget.passes import PickPlacement
from newsrec_core.slate import Pick, Reason
from ranking.marks import UPDATED
from ranking.steering import RESERVED_REASONS

SHOWN = (
    *("id", "title", "summary", "url", "image_url", "image_alt", "category", "publisher"),
    *("published_at", "updated_at", "access", "kind", "variant"),
)
MARKS = ("sponsored", "pick", "updated", "paid")
SUMMARY_LENGTH = 300
_KEPT = 2048  # encoded items, the latest used
_MARKED = frozenset((*RESERVED_REASONS, UPDATED))
_HEADINGS: dict[str, dict[str, str]] = tomllib.loads(
    (files(__package__) / "headings.toml").read_text("utf-8")
)


def texts_in(locale: str) -> str:
    """Returns the language that headings and marks have on a publisher's page of this locale."""
    return next(tag for tag in (locale.lower(), base_language(locale), "en") if tag in _HEADINGS)


def heading(of: str, language: str) -> str:
    """Returns a list's heading, or a mark's text, in a language from `texts_in`."""
    return _HEADINGS[language][of]


def items_of(
    layout: Layout, reader_id: str, language: str, site_cache: SiteCache
) -> Iterator[list[orjson.Fragment]]:
    """Yields each module's items. They have tickets if the layout was logged."""
    articles, site = site_cache.snapshot.catalogue.articles, _Site.now()
    picks = [pick for slate in layout.slates for pick in slate.picks]
    tickets: Sequence[str | None] = [None] * len(picks)
    if layout.is_logged:
        ids = enumerate((articles[pick.article].id for pick in picks), 1)
        placements = (PickPlacement(id, layout.request_id, position) for position, id in ids)
        tickets = passes.tickets_for(reader_id, placements)

    def item(pick: Pick, ticket: str | None) -> orjson.Fragment:
        card, written_in = layout.cards[pick.article], articles[pick.article].language
        reason = pick.reason if pick.reason in _MARKED else None
        start = _open_json(card, pick.article, written_in, reason, language, site)
        return orjson.Fragment(b'%b,"ticket":%b}' % (start, orjson.dumps(ticket)))

    items = map(item, picks, tickets)
    return (list(islice(items, len(slate.picks))) for slate in layout.slates)


class _Site(NamedTuple):
    """The settings that an item depends on."""

    app_at: str | None
    demo_at: str | None

    @classmethod
    def now(cls) -> "_Site":
        given = config()
        return cls(given.address if given.app else None, given.origin if given.demo else None)


@lru_cache(_KEPT)
def _open_json(
    card: Card, article: int, written_in: str, reason: Reason | None, language: str, site: _Site
) -> bytes:
    """Returns an item as JSON, without its ticket and its closing brace."""
    fields = card.fields()
    summary = fields["summary"] or without_headline(card.excerpt, fields["title"])
    if site.demo_at and fields["image_url"]:  # its pictures are here, not on the host page's site
        fields["image_url"] = urljoin(site.demo_at, fields["image_url"])
    if site.app_at and not fields["url"]:
        path = reverse("article", args=[article]).removeprefix(get_script_prefix())
        fields["url"] = site.app_at + path
    marks = {name: heading(name, language) for name in _marks(reason, fields)}
    item = {
        **{name: fields[name] for name in SHOWN},
        "summary": shortened(summary, SUMMARY_LENGTH) or None,
        "language": written_in or None,
        "marks": [{"name": name, "text": text} for name, text in marks.items()],
        "label": marks.get("sponsored") or marks.get("pick"),
    }
    return orjson.dumps(item)[:-1]


def _marks(reason: Reason | None, fields: dict[str, Any]) -> list[str]:
    is_sponsored = fields["kind"] == "sponsored"
    applies = {
        "sponsored": is_sponsored,
        "pick": reason in RESERVED_REASONS and not is_sponsored,
        "updated": reason == UPDATED,
        "paid": fields["access"] == "paywall",
    }
    return [name for name in MARKS if applies[name]]
