"""The values that a field suggests as an editor types."""

from typing import TypeAlias

from django import forms

from newsrec.pages.site_cache import SiteCache
from newsrec.web.app.labels import largest
from newsrec_core.catalogue import Catalogue

MOST = 300

# By the id of the list that a field names: each value, with the words that also find it.
Suggestions: TypeAlias = dict[str, list[tuple[str, str]]]


def suggesting(name: str, **attributes: str) -> forms.Widget:
    return forms.TextInput({"list": name, "autocomplete": "off", **attributes})


def labels(catalogue: Catalogue, now: int) -> Suggestions:
    return {
        "sections": [(label.name, "") for label in largest(catalogue, "category", now, MOST)],
        "publishers": [(label.name, "") for label in largest(catalogue, "publisher", now, MOST)],
    }


def headlines(site_cache: SiteCache, now: int) -> Suggestions:
    """Suggests the latest articles' ids by headline, since that is how editors know them."""
    latest = site_cache.snapshot.catalogue.everything.as_of(now)[:MOST]
    cards = (site_cache.cards[number].fields() for number in latest.tolist())
    return {"headlines": [(card["id"], card["title"]) for card in cards]}
