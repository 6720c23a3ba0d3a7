"""Reads a page's schema.org items, from its JSON-LD and its microdata alike."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from newsrec.sources.web_pages.markup import Element, html_of, select, text_of

Item = dict[str, Any]

_LONGEST_REPAIRED = 100_000  # characters, since mending takes far longer than parsing
_WRAPPING = re.compile(r"(//|/\*)?\s?(<!\[CDATA\[|\]\]>)\s?(\*/)?")
_URL_ATTRIBUTES = {"a": "href", "link": "href", "img": "src", "source": "src"}


class Items:
    """A page's items. `about_page` has the outermost, and so none that is an entry of a list."""

    def __init__(self, root: Element) -> None:
        blocks = [*_json_ld(root), *_microdata(root)]
        self._by_id: dict[str, Item] = {}
        for item in _nested(blocks):
            if isinstance(name := item.get("@id"), str):
                self._by_id[name] = item | self._by_id.get(name, {})
        self.about_page: list[Item] = []
        for block in _dicts(blocks):
            for item in (block, *_dicts(block.get("@graph"))):
                self.about_page += [item, *_dicts(self.values(item, "mainEntity"))]

    def values(self, item: Item, name: str) -> list[Any]:
        """Returns a property's values, with the item that it names for each `@id` reference."""
        given = item.get(name)
        found = given if isinstance(given, list) else [given]
        return [self._resolved(each) for each in found if each not in (None, "")]

    def texts(self, item: Item, name: str, *inner: str) -> list[str]:
        """Returns a property's values as text. An item gives the first of `inner` that it has."""
        texts = []
        for value in self.values(item, name):
            if isinstance(value, dict):
                within = (self.texts(value, each) for each in inner)
                texts += next(filter(None, within), [])
            elif isinstance(value, str | int | float):
                # JSON may spell half of a surrogate pair, which nothing can store.
                texts.append(str(value).encode(errors="ignore").decode().strip())
        return list(filter(None, texts))

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, dict) and "@value" in value:
            return value["@value"]
        if isinstance(value, dict) and isinstance(name := value.get("@id"), str):
            return self._by_id.get(name, {}) | value
        return value


def types_of(item: Item) -> set[str]:
    """Returns an item's types in lower case, without their vocabulary: `newsarticle`."""
    given = item.get("@type")
    names = (each for each in (given if isinstance(given, list) else [given]) if each)
    return {re.split(r"[/:#]", str(name).strip("/ "))[-1].lower() for name in names}


def _json_ld(root: Element) -> Iterator[Any]:
    for script in root.iter("script"):
        if "ld+json" in (script.get("type") or "").lower() and script.text:
            block = _loaded(script.text)
            yield from block if isinstance(block, list) else [block]


def _loaded(text: str) -> Any:
    """Returns what JSON holds, even with the stray quotes and commas that templates leave in it."""
    text = _WRAPPING.sub("", text if '"' in text else html.unescape(text))
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    if len(text) > _LONGEST_REPAIRED:
        return None
    from json_repair import repair_json

    with suppress(ValueError, RecursionError):
        return repair_json(text, return_objects=True)
    return None


def _microdata(root: Element) -> Iterator[Item]:
    """Yields the outermost items, each with its properties as JSON-LD would have them."""
    items: dict[Element, Item] = {}
    for element in select(root, "//*[@itemscope or @itemprop]"):
        value: Item | str
        if element.get("itemscope") is None:
            value = _value_of(element)
        else:
            value = items[element] = {"@type": (element.get("itemtype") or "").split()}
        owner = next((items[each] for each in element.iterancestors() if each in items), None)
        names = (element.get("itemprop") or "").split()
        if owner is not None and names:
            for name in names:
                owner.setdefault(name, []).append(value)
        elif isinstance(value, dict):
            yield value


def _value_of(element: Element) -> str:
    names = (element.get("itemprop") or "").split()
    if given := element.get("content") or element.get("datetime"):
        return given
    if "articleBody" in names:
        return html_of(element)
    # By the standard a link's value is its URL, but publishers mean a name by these.
    is_name = {"author", "name", "headline", "articleSection", "keywords"}.intersection(names)
    if element.tag in _URL_ATTRIBUTES and not is_name:
        return element.get(_URL_ATTRIBUTES[element.tag]) or ""
    return text_of(element)


def _nested(blocks: list[Any]) -> Iterator[Item]:
    waiting = list(blocks)
    for value in waiting:
        if isinstance(value, dict):
            yield value
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value


def _dicts(value: Any) -> list[Item]:
    found = value if isinstance(value, list) else [value]
    return [each for each in found if isinstance(each, dict)]
