"""The values that a field suggests as an editor types."""

from typing import TypeAlias

import numpy as np
from django import forms
from django.http import HttpRequest

from newsrec.base import clock
from newsrec.web.desk.editions import within
from newsrec.web.desk.rights import bound_to
from newsrec.web.state import site_cache_of
from newsrec_core.arrays import Numbers

MOST = 300

# By the id of the list that a field names: each value, with the words that also find it.
Suggestions: TypeAlias = dict[str, list[tuple[str, str]]]


def suggesting(name: str, **attributes: str) -> forms.Widget:
    return forms.TextInput({"list": name, "autocomplete": "off", **attributes})


def labels(request: HttpRequest) -> Suggestions:
    """Suggests the sections and publishers with the most articles, as the newest spells them."""
    catalogue, published = site_cache_of(request).snapshot.catalogue, _published(request)
    found: Suggestions = {}
    for name, facet in (("sections", "category"), ("publishers", "publisher")):
        codes = getattr(catalogue, facet).of[published]
        _, newest, counts = np.unique(codes, return_index=True, return_counts=True)
        examples = published[newest[np.argsort(-counts)[:MOST]]].tolist()
        names = (getattr(catalogue.articles[number], facet) for number in examples)
        found[name] = [(each, "") for each in sorted(names, key=str.casefold) if each]
    return found


def headlines(request: HttpRequest) -> Suggestions:
    """Suggests the latest articles' ids by headline, since that is how editors know them."""
    cards = site_cache_of(request).cards
    latest = (cards[number].fields() for number in _published(request)[:MOST].tolist())
    return {"headlines": [(card["id"], card["title"]) for card in latest]}


def _published(request: HttpRequest) -> Numbers:
    catalogue = site_cache_of(request).snapshot.catalogue
    return within(bound_to(request), catalogue.everything.as_of(clock.now()), catalogue)
