"""Turns picks into the widget's JSON. Anyone may ask, so it holds only what the widget shows."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any
from urllib.parse import urljoin

from django.urls import reverse

from newsrec.articles.cards import Card
from newsrec.base.config import config
from newsrec.pages.site_cache import SiteCache
from newsrec.text.language.tags import base_language
from newsrec.text.plain_text import shortened
from newsrec.web.app.prose import without_headline
from newsrec.web.widget import passes
from newsrec.web.widget.passes import PickPlacement
from newsrec_core.slate import Pick, Slate
from ranking.marks import UPDATED
from ranking.steering import RESERVED_REASONS

SHOWN = (
    *("id", "title", "summary", "url", "image_url", "image_alt", "category", "publisher"),
    *("published_at", "updated_at", "access", "kind", "variant"),
)
MARKS = ("sponsored", "pick", "updated", "paid")
SUMMARY_LENGTH = 300
_HEADINGS: dict[str, dict[str, str]] = tomllib.loads(
    (files(__package__) / "headings.toml").read_text("utf-8")
)


def heading(of: str, locale: str) -> str:
    """Returns a list's heading, or a mark's text, in the language of the publisher's page."""
    tags = (locale.lower(), base_language(locale), "en")
    return next(_HEADINGS[tag][of] for tag in tags if tag in _HEADINGS)


def items_of(
    slate: Slate, cards: Mapping[int, Card], locale: str, site_cache: SiteCache
) -> list[dict[str, Any]]:
    return [_item(pick, cards[pick.article], locale, site_cache) for pick in slate.picks]


def with_tickets(
    items: list[dict[str, Any]], reader_id: str, request_id: str, first_position: int
) -> list[dict[str, Any]]:
    return [
        item | {"ticket": passes.ticket_for(reader_id, PickPlacement(item["id"], request_id, at))}
        for at, item in enumerate(items, first_position)
    ]


def _item(pick: Pick, card: Card, locale: str, site_cache: SiteCache) -> dict[str, Any]:
    article, fields = pick.article, card.fields()
    summary = fields["summary"] or without_headline(card.excerpt, fields["title"])
    if config().demo and fields["image_url"]:  # its pictures are here, not on the host page's site
        fields["image_url"] = urljoin(config().origin, fields["image_url"])
    marks = {name: heading(name, locale) for name in _marks(pick, fields)}
    return {
        **{name: fields[name] for name in SHOWN},
        "url": fields["url"] or _in_the_app(article),
        "summary": shortened(summary, SUMMARY_LENGTH) or None,
        "language": site_cache.snapshot.catalogue.articles[article].language or None,
        "marks": [{"name": name, "text": text} for name, text in marks.items()],
        "label": marks.get("sponsored") or marks.get("pick"),
        "ticket": None,
    }


def _marks(pick: Pick, fields: dict[str, Any]) -> list[str]:
    is_sponsored = fields["kind"] == "sponsored"
    applies = {
        "sponsored": is_sponsored,
        "pick": pick.reason in RESERVED_REASONS and not is_sponsored,
        "updated": pick.reason == UPDATED,
        "paid": fields["access"] == "paywall",
    }
    return [name for name in MARKS if applies[name]]


def _in_the_app(article: int) -> str | None:
    return config().origin + reverse("article", args=[article]) if config().app else None
