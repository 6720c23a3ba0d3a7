"""The view that previews a whole layout for a reader. Its address holds all that it shows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate, count, takewhile
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from newsrec.base import clock
from newsrec.pages import readers
from newsrec.pages.layouts import MOST_ARTICLES, MOST_MODULES, LayoutRequest, serve
from newsrec.rules.visits import joined, recent_visits
from newsrec.text.language.tags import base_language
from newsrec.web.desk.decorators import page, require, show
from newsrec.web.desk.editions import editions_shown
from newsrec.web.desk.forms.layout import ModuleForm, VisitorForm
from newsrec.web.desk.rights import Right, rights_of
from newsrec.web.desk.rows import rows_for
from newsrec.web.desk.served_layouts import ServedLayout, module_names, served_layouts
from newsrec.web.desk.slates import lines_of
from newsrec.web.desk.suggestions import Suggestions, headlines, labels
from newsrec.web.state import site_cache_of
from newsrec_core.event import EventType
from newsrec_core.query import Query

SHOWN = 10  # of the latest readers, and of the articles that one has passed over
_USUAL = ServedLayout(
    [
        {"name": "lead", "list": "recommended", "limit": 1},
        {"name": "for-you", "list": "recommended", "limit": 6},
        {"name": "most-read", "list": "hot", "limit": 5},
        {"name": "latest", "list": "latest", "limit": 5},
    ]
)
_PLACE = ("surface", "edition")
_BUTTONS = ("preview", "add", "remove", "up")


@page(get=Right.LOOK, by_edition=True)
def layout(request: HttpRequest) -> HttpResponse:
    if request.GET.get("reader"):
        require(request, Right.SEE_READERS)
    visitor = {name: request.GET.get(name) for name in VisitorForm.base_fields}
    modules, served = _modules_in(request.GET), served_layouts(request)
    if modules and any(button in request.GET for button in _BUTTONS):
        return redirect(_after_button(request.GET, visitor, modules))
    if not modules:
        first = (served or [_USUAL])[0]
        modules = _with_articles(request, first.modules)
        visitor |= {name: visitor[name] or getattr(first, name) for name in _PLACE}
    data = _as_query(visitor, modules)
    form = VisitorForm(data)
    form.offer_editions(request)
    if Right.SEE_READERS not in rights_of(request):
        del form.fields["reader"]
    forms = [ModuleForm(request, data, prefix=str(place + 1)) for place in range(len(modules))]
    is_valid = _check(forms) and form.is_valid()
    return show(
        request,
        "layout",
        "Preview a layout",
        form=form,
        starts=[(each, _start_from(request, visitor, each)) for each in served],
        has_room=len(forms) < MOST_MODULES,
        suggestions=_suggestions(request),
        **(_filled(request, form, forms) if is_valid else {"modules": [(f, [], 0) for f in forms]}),
    )


def _modules_in(query: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Returns each module's fields from an address, where they are `1-name`, `1-list` and so on."""
    places = takewhile(lambda place: f"{place}-list" in query, range(1, MOST_MODULES + 1))
    names = ModuleForm.base_fields
    return [{name: query.get(f"{place}-{name}") for name in names} for place in places]


def _as_query(visitor: Mapping[str, Any], modules: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    fields = {f"{n}-{name}": each[name] for n, each in enumerate(modules, 1) for name in each}
    return {name: value for name, value in {**visitor, **fields}.items() if value}


def _after_button(
    query: Mapping[str, Any], visitor: Mapping[str, Any], modules: list[dict[str, Any]]
) -> str:
    """Returns the address of the layout as a button leaves it, without its empty fields."""
    places, at = {str(place + 1): place for place in range(len(modules))}, None
    if "add" in query:
        taken = {module["name"] for module in modules}
        name = next(name for n in count(len(modules) + 1) if (name := f"module-{n}") not in taken)
        modules.append({"name": name, "list": "recommended", "limit": 5})
        at = len(modules)
    elif query.get("remove") in places:
        at = places[query["remove"]]
        del modules[at]
    elif at := places.get(query.get("up", "")):
        modules.insert(at - 1, modules.pop(at))
    fragment = f"module-{at}" if at else None
    return reverse("admin:layout", query=_as_query(visitor, modules), fragment=fragment)


def _start_from(request: HttpRequest, visitor: Mapping[str, Any], served: ServedLayout) -> str:
    place = {name: getattr(served, name) for name in _PLACE}
    query = _as_query({**visitor, **place}, _with_articles(request, served.modules))
    return reverse("admin:layout", query=query)


def _with_articles(request: HttpRequest, modules: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Gives related modules the newest article, since the log doesn't say which they were for."""
    if all(module["list"] != "related" for module in modules):
        return modules
    newest = next((id for id, _ in headlines(request)["headlines"]), None)
    return [
        each | {"article_id": newest} if each["list"] == "related" else each for each in modules
    ]


def _check(forms: Sequence[ModuleForm]) -> bool:
    """Returns whether the modules are valid, alone and together, and marks those that aren't."""
    names, room = set(), MOST_ARTICLES
    for form in filter(ModuleForm.is_valid, forms):
        name, room = form.cleaned_data["name"].casefold(), room - form.cleaned_data["limit"]
        if name in names:
            form.add_error("name", "Another module has this name.")
        if room < 0:
            form.add_error("limit", f"A layout can have up to {MOST_ARTICLES} articles in all.")
        names.add(name)
    return all(form.is_valid() for form in forms)


def _filled(request: HttpRequest, form: VisitorForm, forms: list[ModuleForm]) -> dict[str, Any]:
    site_cache, given = site_cache_of(request), form.cleaned_data
    reader_id, editions = (
        given.get("reader") or "",
        editions_shown(request, given.get("edition", "")),
    )
    asked_in = tuple(filter(None, [base_language(given["language"] or "")]))
    query = partial(Query, asked_in=asked_in, region=given["region"], surface=given["surface"])
    modules = [each.module(editions) for each in forms]
    slates = serve(LayoutRequest(reader_id, modules, query, peek=True), site_cache).slates
    seen, unread = _sightings(request, reader_id)
    lines = [lines_of(slate, site_cache, times_seen=seen) for slate in slates]
    starts = accumulate(map(len, lines), initial=0)
    on_page = set(joined(slates).articles)
    passed_over = rows_for(request, [number for number in unread if number not in on_page])
    return {
        "is_filled": True,
        "modules": list(zip(forms, lines, starts, strict=False)),
        "passed_over": passed_over[:SHOWN],
    }


def _sightings(request: HttpRequest, reader_id: str) -> tuple[Counter[int], list[int]]:
    """Returns a reader's impressions by set of copies, and what they saw and left, latest first."""
    if not reader_id:
        return Counter(), []
    acts, catalogue = (
        readers.current([reader_id])[0].acts,
        site_cache_of(request).snapshot.catalogue,
    )
    seen, read = (
        catalogue.known(acts["article"][acts["type"] == kind.value])
        for kind in (EventType.IMPRESSION, EventType.READ)
    )
    unread = dict.fromkeys(reversed(seen[~np.isin(seen, read)].tolist()))
    return Counter(catalogue.copy_set[seen].tolist()), list(unread)


def _suggestions(request: HttpRequest) -> Suggestions:
    found = labels(request) | headlines(request)
    found["modules"] = [(name, "") for name in module_names(request)]
    if Right.SEE_READERS in rights_of(request):
        found["readers"] = [(v.query.reader.id, "") for v in recent_visits(SHOWN, clock.now())]
    return found
