"""The list of articles, and changes to one or many of them."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from newsrec.articles import editing
from newsrec.articles.fields import ARTICLES
from newsrec.articles.search.index import MOST_FOUND
from newsrec.articles.timing import NeverShown
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.base.outcome import Outcome
from newsrec.base.plurals import counted
from newsrec.base.time import as_time
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.web.desk.browsing import Selection, browse
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.editions import editions_shown, is_own, visible
from newsrec.web.desk.forms.changes import CHANGES, BulkChange
from newsrec.web.desk.forms.selection import SelectionForm
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of
from newsrec.web.desk.rows import numbers_in, rows_for
from newsrec.web.desk.sorting import Heading, heading
from newsrec.web.desk.suggestions import labels
from newsrec.web.state import site_cache_of, wait_for_refresh

PAGE_SIZE = 50
MOST_CHANGED = 1000
_HEADINGS = {
    "section": "Section",
    "publisher": "Publisher",
    "state": "State",
    "-published": "Published",
    "-hot": "Hot value",
    "-reads": "Reads",
    "-served": "Served",
    "-click_rate": "Click rate",
}


@page(get=Right.LOOK, by_edition=True)
def listing(request: HttpRequest) -> HttpResponse:
    form, selection = _selection(request)
    found, capped = browse(selection, site_cache_of(request).snapshot, clock.now())
    part = Paginator(found.tolist(), PAGE_SIZE).get_page(request.GET.get("page"))
    return show(
        request,
        "articles",
        "Articles",
        form=form,
        part=part,
        rows=rows_for(request, part),
        headings=_headings(selection.order or ("" if selection.q else "-published")),
        capped_at=MOST_FOUND if capped else None,
        changes={name: change.verb.removesuffix(" of") for name, change in CHANGES.items()},
        most_changed=MOST_CHANGED,
        suggestions=labels(request),
    )


@page(get=Right.EDIT, post=Right.EDIT, by_edition=True)
def change(request: HttpRequest) -> HttpResponse:
    """Confirms a bulk change, then applies it to the articles shown, whatever matches by then."""
    if (name := request.GET.get("do", "")) == "rule":
        return redirect(reverse("admin:new_rule", query={"article": _chosen_numbers(request)}))
    if name not in CHANGES:
        raise UserError("Choose what to do with the articles.")
    chosen, wanted = CHANGES[name], _chosen_numbers(request)
    documents = visible(request, articles.by_number(wanted))
    own = {each["number"]: each["_id"] for each in documents if is_own(request, each)}
    if documents and not own:
        raise PermissionDenied("You can change only articles that are your editions’ alone.")
    wanted = [number for number in wanted if number in own]
    form = chosen.form(request.POST or None)
    if form.is_valid():
        try:
            outcome = _apply(request, chosen, list(own.values()), form.cleaned_data.get("value"))
        except NeverShown as refusal:
            form.add_error("value", _untimely(refusal, documents))
        else:
            wait_for_refresh()
            _report(request, chosen, outcome, wanted)
            return _after(chosen, wanted)
    return show(
        request,
        "change",
        f"{chosen.verb} {counted(len(wanted), 'article')}",
        form=form,
        change=chosen,
        numbers=",".join(map(str, wanted)),
        rows=rows_for(request, wanted[:PAGE_SIZE]),
        left_out=len(documents) - len(own),
        others=max(0, len(wanted) - PAGE_SIZE),
    )


def _selection(request: HttpRequest) -> tuple[SelectionForm, Selection]:
    form = SelectionForm(request.GET)
    form.offer_editions(request)
    form.full_clean()  # a filter that is wrong says so, and the others still apply
    given = dict(form.cleaned_data)
    return form, Selection(editions=editions_shown(request, given.pop("edition", "")), **given)


def _headings(current: str) -> list[Heading]:
    return [
        heading(title, first, current, is_figure=first.startswith("-") and first != "-published")
        for first, title in _HEADINGS.items()
    ]


def _chosen_numbers(request: HttpRequest) -> list[int]:
    if request.method == "POST":
        texts = request.POST.get("articles", "").split(",")
    elif "all" in request.GET:
        form, selection = _selection(request)
        found, _ = browse(selection, site_cache_of(request).snapshot, clock.now())
        texts = [] if form.errors else list(map(str, found[: MOST_CHANGED + 1]))
    else:
        texts = request.GET.getlist("article")
    wanted = numbers_in(texts)
    if not wanted:
        raise UserError("Tick at least one article.")
    if len(wanted) > MOST_CHANGED:
        raise UserError(f"Up to {MOST_CHANGED:,} articles can change at once. Narrow the filters.")
    return wanted


def _apply(request: HttpRequest, chosen: BulkChange, ids: list[str], value: Any) -> Outcome:
    if chosen is CHANGES["withdraw"]:
        return editing.withdraw(actor_of(request), ids)
    if chosen.question and ARTICLES[chosen.column].kind == "time":
        value = as_time(value) if value else clock.now()
    return editing.change_all(actor_of(request), ids, {chosen.column: value})


def _untimely(refusal: NeverShown, documents: list[Document]) -> str:
    first = next(each for each in documents if each["_id"] in refusal.causes)
    more = len(refusal.causes) - 1
    others = f" The same goes for {counted(more, 'other')}." if more else ""
    cause = refusal.causes[first["_id"]]
    return f"Nothing was changed. The expiry of “{first['title'][:100]}” {cause}.{others}"


def _report(request: HttpRequest, chosen: BulkChange, outcome: Outcome, wanted: list[int]) -> None:
    """Says what changed, and what still keeps articles off the pages that were to come back."""
    rest = f" {outcome.unchanged:,} needed no change." if outcome.unchanged else ""
    tell(request, outcome.updated, f"Changed {counted(outcome.updated, 'article')}.{rest}")
    rows = rows_for(request, wanted) if chosen.leaves else []
    states = Counter("retracted" if row.retracted else row.state for row in rows)
    if down := [f"{n:,} {state}" for state, n in states.items() if state not in chosen.leaves]:
        messages.warning(request, f"Still on no list: {', '.join(down)}.")


def _after(chosen: BulkChange, wanted: list[int]) -> HttpResponse:
    withdrew = chosen is CHANGES["withdraw"]
    if len(wanted) == 1:
        return redirect("admin:receipt" if withdrew else "admin:article", wanted[0])
    return redirect(reverse("admin:articles", query={"state": "withdrawn"} if withdrew else None))
