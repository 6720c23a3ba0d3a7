"""Finds the article that an editor means by an id, an address or a headline."""

from collections.abc import Collection
from urllib.parse import urlsplit

from django.urls import Resolver404, resolve

from newsrec.articles import by_url
from newsrec.articles.editions import may_see
from newsrec.articles.links import comparable
from newsrec.base.errors import UserError
from newsrec.base.time import as_datetime
from newsrec.storage import articles
from newsrec.storage.mongo import Document

NAMED = 5  # of the articles that share a headline or an address


class Ambiguous(UserError):
    """The error for a headline or an address that several articles have."""

    def __init__(self, text: str, found: list[Document]) -> None:
        named = ", ".join(
            f"{each['_id']} (of {as_datetime(each['published_at']):%Y-%m-%d})"
            for each in found[:NAMED]
        )
        more = ", and others" if len(found) > NAMED else ""
        super().__init__(f"Several articles match “{text[:100]}”. Give one’s id: {named}{more}.")


def find(text: str, bound: Collection[str]) -> Document | None:
    """Returns the one article of the `bound` editions that a text names, or raises Ambiguous."""
    found = matches(text, bound)
    if len(found) > 1:
        raise Ambiguous(text, found)
    return found[0] if found else None


def matches(text: str, bound: Collection[str]) -> list[Document]:
    """Returns the articles with this id, or else this address or headline, the newest first."""
    if not (text := text.replace("\0", "").strip()):
        return []
    for look_up in (_with_id, _at_address, _at_own_address, articles.with_headline):
        if found := [each for each in look_up(text) if may_see(bound, each.get("editions", ()))]:
            found = [each for each in found if each["title"] == text] or found
            return sorted(found, key=lambda each: -each["published_at"])
    return []


def _with_id(text: str) -> list[Document]:
    return list(articles.by_id([text]).values())


def _at_address(text: str) -> list[Document]:
    forms = comparable(text), comparable(f"https://{text}")
    return [each for there in by_url.all_at(forms).values() for each in there]


def _at_own_address(text: str) -> list[Document]:
    """Returns the article whose page in the app, or on the desk, has this address."""
    try:
        route = resolve(urlsplit(text).path)
    except (Resolver404, ValueError):
        return []
    found = articles.standing_for(route.kwargs["number"]) if route.url_name == "article" else None
    return [found] if found else []
