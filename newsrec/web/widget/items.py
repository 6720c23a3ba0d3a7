"""Turns picks into the widget's JSON. Anyone may ask, so it holds only what the widget shows."""

import tomllib
from importlib.resources import files
from typing import Any, Literal
from urllib.parse import urljoin

from django.urls import reverse

from newsrec.base.config import config
from newsrec.pages.site_cache import SiteCache
from newsrec.text.plain_text import shortened
from newsrec.web.app.prose import without_headline
from newsrec.web.widget import tokens
from newsrec.web.widget.picks import ListName, WidgetPicks
from newsrec.web.widget.tokens import PickPlacement
from ranking.steering import RESERVED_REASONS

SHOWN = ("id", "title", "summary", "url", "image_url", "category", "publisher", "published_at")
SUMMARY_LENGTH = 300
_HEADINGS: dict[str, dict[str, str]] = tomllib.loads(
    (files(__package__) / "headings.toml").read_text("utf-8")
)


def heading(of: ListName | Literal["pick"], locale: str) -> str:
    """Returns a list's heading, or a pick's label, in the language of the publisher's page."""
    tags = (locale.lower(), locale.lower().partition("-")[0], "en")
    return next(_HEADINGS[tag][of] for tag in tags if tag in _HEADINGS)


def items_of(
    picks: WidgetPicks, reader_id: str | None, locale: str, site_cache: SiteCache
) -> list[dict[str, Any]]:
    items: list[dict[str, Any]] = [
        _item(pick.article, site_cache)
        | {"label": heading("pick", locale) if pick.reason in RESERVED_REASONS else None}
        for pick in picks.slate.picks
    ]
    if reader_id and picks.request_id:
        for position, item in enumerate(items, 1):
            placement = PickPlacement(str(item["id"]), picks.request_id, position)
            item["ticket"] = tokens.ticket_for(reader_id, placement)
    return items


def _item(article: int, site_cache: SiteCache) -> dict[str, Any]:
    card = site_cache.cards[article]
    fields = card.fields()
    summary = fields["summary"] or without_headline(card.excerpt, fields["title"])
    if config().demo and fields["image_url"]:  # its pictures are here, not on the host page's site
        fields["image_url"] = urljoin(config().origin, fields["image_url"])
    return {
        **{name: fields[name] for name in SHOWN},
        "url": fields["url"] or _in_the_app(article),
        "summary": shortened(summary, SUMMARY_LENGTH) or None,
        "language": site_cache.snapshot.catalogue.articles[article].language or None,
        "ticket": None,
    }


def _in_the_app(article: int) -> str | None:
    return config().origin + reverse("article", args=[article]) if config().app else None
