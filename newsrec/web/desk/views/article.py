"""The views of one article: its page, its copies and story, and its receipt."""

from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from newsrec.articles import duplicate_overrides, editing
from newsrec.articles.corrections import has_page, notices_of
from newsrec.articles.editions import rows_within
from newsrec.base import clock
from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.base.time import format_time
from newsrec.headlines import lifecycle
from newsrec.headlines.findings import Finding
from newsrec.pages.portraits import article_portraits
from newsrec.policy.rule_cache import unended
from newsrec.related import related_pages
from newsrec.reports import tail
from newsrec.reports.article import audience, over_time
from newsrec.reports.withdrawals import receipt_of, withdrawals_of
from newsrec.storage import articles
from newsrec.web.desk.audit_trail import entries_for, history_of
from newsrec.web.desk.charts import chart
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.editions import as_filter
from newsrec.web.desk.forms.naming import RegroupForm
from newsrec.web.desk.held_fields import held_fields
from newsrec.web.desk.hot_parts import hot_parts
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of, bound_to
from newsrec.web.desk.rows import document_or_404, row_of, rows_for
from newsrec.web.desk.suggestions import headlines
from newsrec.web.desk.templatetags.desk import number as spell_number
from newsrec.web.desk.views.pictures import address_on_desk
from newsrec.web.state import site_cache_of, wait_for_refresh
from newsrec_core.article import Article
from newsrec_core.query import Query
from ranking.steering import PIN

GROUP_SHOWN = 20
CHANGES_SHOWN = 5


@page(get=Right.LOOK, by_edition=True)
def article(request: HttpRequest, number: int) -> HttpResponse:
    site_cache, now, document = (
        site_cache_of(request),
        clock.now(),
        document_or_404(request, number),
    )
    if document["number"] != number:
        return redirect("admin:article", document["number"])
    row = row_of(request, document)
    [portrait] = article_portraits([row.article], now)
    period, steps = over_time(number, now)
    funnel = dict(zip(("Served", "Seen", "Read"), zip(*steps, strict=True), strict=True))
    bound = bound_to(request)
    query = partial(Query, labels=as_filter(bound))
    related = related_pages.look(row.article, None, query, site_cache).slate
    return show(
        request,
        "article",
        "Article",
        row=row,
        document=document,
        picture=address_on_desk(document.get("image_url")),
        is_in_app=config().app and has_page(row.article, row.retracted, now),
        portrait=portrait,
        hot=hot_parts(portrait, now, site_cache.policy),
        funnel=chart(period, funnel, spell_number),
        totals={name: sum(counts) for name, counts in funnel.items()},
        audience=audience(number),
        copies=_grouped_with(request, row.article, "copy_of"),
        story=_grouped_with(request, row.article, "story"),
        related=rows_for(request, related.articles),
        pinned={pick.article for pick in related.picks if pick.reason == PIN},
        rules=[r for r in rows_within(bound, unended(now)) if r.for_engine().is_about(row.article)],
        notices=notices_of(document),
        withdrawals=withdrawals_of(document),
        held=held_fields(document),
        finding=(test := lifecycle.latest(document)) and Finding(test, document),
        history=entries_for(request, history_of(document))[:CHANGES_SHOWN],
        suggestions=headlines(request),
        behind=tail.is_behind(now),
    )


@page(post=Right.EDIT, by_edition=True)
def let_go(request: HttpRequest, number: int) -> HttpResponse:
    document, names = document_or_404(request, number), request.POST.getlist("field")
    held = editing.let_go(actor_of(request), document, names)
    wait_for_refresh()
    tell(request, held, "That field follows its source again.", "Nobody holds that field any more.")
    return redirect("admin:article", number)


@page(post=Right.EDIT, by_edition=True)
def regroup(request: HttpRequest, number: int) -> HttpResponse:
    facts, form = (
        articles.facts(document_or_404(request, number)),
        RegroupForm(request, request.POST),
    )
    if not form.is_valid():
        raise UserError(" ".join(str(error) for errors in form.errors.values() for error in errors))
    grouping, other = form.cleaned_data["bond"], form.cleaned_data["other"]
    actor, catalogue = actor_of(request), site_cache_of(request).snapshot.catalogue
    grouped = duplicate_overrides.grouped_with(facts, grouping, catalogue)
    changes = bool(grouped) if other is None else other["number"] not in grouped
    if other is None:
        duplicate_overrides.separate(actor, facts, grouping, catalogue)
    elif other["number"] == number:
        raise UserError("That is this article itself. Name the other one.")
    else:
        duplicate_overrides.join(actor, facts, articles.facts(other), grouping, catalogue)
    wait_for_refresh()
    kept = "No later analysis will undo it."
    tell(request, changes, f"Regrouped. {kept}", f"It was grouped so already. {kept}")
    return redirect("admin:article", number)


@page(get=Right.LOOK, by_edition=True)
def receipt(request: HttpRequest, number: int) -> HttpResponse:
    document = document_or_404(request, number)
    every, asked = withdrawals_of(document), request.GET.get("of")
    if (one := next((w for w in every if asked in (None, str(w.withdrawn_at))), None)) is None:
        raise Http404
    history = history_of(document).filter(verb="withdrew")
    return show(
        request,
        "receipt",
        "Withdrawal receipt",
        row=row_of(request, document),
        withdrawal=one,
        others=[each for each in every if each != one],
        entry=history.filter(after__withdrawn_at=format_time(one.withdrawn_at)).first(),
        receipt=receipt_of(document, one),
        now=clock.now(),
    )


def _grouped_with(
    request: HttpRequest, facts: Article, grouping: duplicate_overrides.Grouping
) -> dict[str, Any]:
    catalogue, bound = site_cache_of(request).snapshot.catalogue, bound_to(request)
    grouped = duplicate_overrides.grouped_with(facts, grouping, catalogue)
    others = [number for number in grouped if catalogue.articles[number].belongs_to(bound)]
    rows = rows_for(request, reversed(others[-GROUP_SHOWN:]))
    return {"grouping": grouping, "rows": rows, "more": len(others) - len(rows)}
