"""Writes an issue as RSS 2.0 or as JSON Feed 1.1."""

import re
from collections.abc import Iterator
from datetime import UTC
from email.utils import format_datetime
from html import escape
from typing import Any

import orjson
from django.utils import translation
from lxml.etree import Element, SubElement, tostring

from newsrec.articles.mail_cards import mail_card
from newsrec.articles.wording import marks_of
from newsrec.base.config import config
from newsrec.base.time import as_datetime
from newsrec.base.translations import language_for
from newsrec.exports.feeds.issues import Issue
from newsrec.pages.batch_site import OfflineSite
from newsrec.storage.mongo import Document
from newsrec_core.time import SECOND

_DC, _MEDIA = "http://purl.org/dc/elements/1.1/", "http://search.yahoo.com/mrss/"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def rss(issue: Issue, site: OfflineSite) -> bytes:
    """Returns the RSS feed. Its items are dated when they were picked, a second apart.

    Providers sort by `pubDate`, and leave out whatever is dated before their last mail.
    """
    root = Element("rss", {"version": "2.0"}, nsmap={"dc": _DC, "media": _MEDIA})
    channel, name = SubElement(root, "channel"), config().site_name
    _add(channel, {"title": name, "link": config().address, "description": name})
    for place, (number, card, text) in enumerate(_cards(issue, site)):
        published_at = site.snapshot.catalogue.articles[number].published_at
        dated = as_datetime(issue.time - place * SECOND if issue.time else published_at)
        item = SubElement(channel, "item")
        texts = {
            "title": card["title"],
            "link": card["url"],
            "description": escape(text, quote=False),  # which is read as HTML
            "category": card["category"],
            f"{{{_DC}}}creator": card["author"],
            "pubDate": format_datetime(dated.astimezone(UTC)),
        }
        _add(item, texts)
        _add(item, {"guid": card["id"]}, isPermaLink="false")
        if picture := card["image_url"]:
            SubElement(item, f"{{{_MEDIA}}}content", url=_in_xml(picture), medium="image")
    return tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def json_feed(issue: Issue, site: OfflineSite) -> bytes:
    """Returns the JSON Feed. Each item has its whole card under `_newsrec`."""
    feed = {
        "version": "https://jsonfeed.org/version/1.1",
        "title": config().site_name,
        "home_page_url": config().address,
        "_newsrec": {"request_id": issue.request_id},
        "items": [_json_item(card, text) for _, card, text in _cards(issue, site)],
    }
    return orjson.dumps(feed)


def _json_item(card: Document, text: str) -> Document:
    item = {
        **{name: card[name] for name in ("id", "url", "title", "summary", "language")},
        "content_text": text or card["title"],
        "image": card["image_url"],
        "date_published": card["published_at"],
        "date_modified": card["updated_at"],
        "authors": card["author"] and [{"name": card["author"]}],
        "tags": card["category"] and [card["category"]],
        "_newsrec": card,
    }
    return {name: value for name, value in item.items() if value}  # the format has no null


def _cards(issue: Issue, site: OfflineSite) -> Iterator[tuple[int, Document, str]]:
    """Yields each article's number, its card, and its summary after any such mark as Sponsored."""
    for number in issue.articles:
        card = mail_card(site.site_cache.cards[number], number)
        article = site.snapshot.catalogue.articles[number]
        with translation.override(language_for((*issue.languages, article.written_in))):
            marks = [mark.text for mark in marks_of(article, site.time)]
        yield number, card, " · ".join(filter(None, [*marks, card["summary"]]))


def _add(parent: Any, texts: dict[str, str | None], **attributes: str) -> None:
    for tag, text in texts.items():
        if text:
            SubElement(parent, tag, attributes).text = _in_xml(text)


def _in_xml(text: str) -> str:
    return _NOT_IN_XML.sub("", text)
