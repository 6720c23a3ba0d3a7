"""The layouts that the site has lately served, for an editor to start from."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpRequest

from exposure.record import Exposure
from newsrec.rules.visits import latest_pages
from newsrec.web.desk.rights import bound_to
from newsrec.web.state import site_cache_of
from newsrec_core.article import Article

MOST_LAYOUTS = 6
MOST_NAMES = 20
MOST_CANDIDATES = 20  # since the address has to hold them
FEWEST_OF_A_SECTION = 3  # different articles, before their one section is taken to be a filter


class ServedLayout(NamedTuple):
    modules: list[dict[str, Any]]  # the fields of each one's form
    surface: str | None = None
    edition: str | None = None


class ServedModule(NamedTuple):
    name: str
    list_name: str
    surface: str | None  # if it isn't the page's
    is_editors: bool
    articles: list[Article]


def served_layouts(request: HttpRequest) -> list[ServedLayout]:
    """Returns the layouts of the user's editions, the most served first."""
    alike: dict[tuple[Any, ...], list[list[ServedModule]]] = defaultdict(list)
    for page, modules in latest_layouts(request):
        alike[page.surface, _edition_of(modules), *(module[:2] for module in modules)].append(
            modules
        )
    commonest = sorted(alike.items(), key=lambda pair: -len(pair[1]))[:MOST_LAYOUTS]
    return [
        ServedLayout([_fields(times) for times in zip(*pages, strict=True)], surface, edition)
        for (surface, edition, *_), pages in commonest
    ]


def module_names(request: HttpRequest) -> list[str]:
    names = dict.fromkeys(
        module.name for _, modules in latest_layouts(request) for module in modules
    )
    return list(names)[:MOST_NAMES]


def latest_layouts(request: HttpRequest) -> Iterator[tuple[Exposure, list[ServedModule]]]:
    """Yields the latest layouts. The log names no edition, so their articles have to tell."""
    known, bound = site_cache_of(request).snapshot.catalogue.articles, bound_to(request)
    for page in latest_pages():
        modules = [
            ServedModule(
                module,
                list_name,
                None if surface == page.surface else surface,
                is_editors,
                [known[number] for number, *_ in items if number in known],
            )
            for module, list_name, surface, is_editors, _, items in page.lists
            if module
        ]
        if modules and all(a.belongs_to(bound) for module in modules for a in module.articles):
            yield page, modules


def _edition_of(modules: list[ServedModule]) -> str | None:
    """Returns the edition that all of a page's articles are in, if there is just one."""
    each = [set(a.editions) for module in modules for a in module.articles if a.editions]
    shared = set.intersection(*each) if each else set()
    return shared.pop() if len(shared) == 1 else None


def _fields(times: tuple[ServedModule, ...]) -> dict[str, Any]:
    """Returns a module's fields. The log has no filters, so they are guessed from its articles."""
    name, list_name, surface, is_editors, _ = times[0]
    served = {article.number: article for each in times for article in each.articles}.values()
    limit = max(1, *(len(each.articles) for each in times))
    fields = {"name": name, "list": list_name, "limit": limit, "surface": surface}
    if is_editors:
        return fields | {"candidates": "\n".join(a.id for a in list(served)[:MOST_CANDIDATES])}
    sections = {article.category for article in served}
    if {article.kind for article in served} == {"sponsored"}:
        return fields | {"kind": "sponsored"}
    if len(sections) == 1 and len(served) >= FEWEST_OF_A_SECTION:
        return fields | {"category": sections.pop()}
    return fields
