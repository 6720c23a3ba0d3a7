"""The views of one article: its page, its form, its copies and story, and its receipt."""

import secrets
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify

from newsrec.articles import duplicate_overrides, editing
from newsrec.articles.corrections import notices_of
from newsrec.audit.entries import Kind
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.models import AuditEntry
from newsrec.pages.portraits import article_portraits
from newsrec.pages.site_cache import SiteCache
from newsrec.policy.rule_cache import unended
from newsrec.related import related_pages
from newsrec.reports import tail
from newsrec.reports.article import audience, over_time
from newsrec.reports.receipt import receipt_for
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.web.desk.charts import chart
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.forms.articles import ArticleForm, RegroupForm
from newsrec.web.desk.held_fields import held_fields
from newsrec.web.desk.hot_parts import hot_parts
from newsrec.web.desk.rights import Right, actor_of
from newsrec.web.desk.rows import document_or_404, row_of, rows_for
from newsrec.web.desk.suggestions import headlines, labels
from newsrec.web.desk.templatetags.desk import number as spell_number
from newsrec.web.state import site_cache_of, wait_for_refresh
from newsrec_core.article import Article
from newsrec_core.query import Query
from ranking.steering import PIN

GROUP_SHOWN = 20
CHANGES_SHOWN = 5


@page(get=Right.LOOK)
def article(request: HttpRequest, number: int) -> HttpResponse:
    site_cache, now, document = site_cache_of(request), clock.now(), document_or_404(number)
    if document["number"] != number:
        return redirect("admin:article", document["number"])
    row = row_of(document, site_cache, now)
    [portrait] = article_portraits([row.article], now)
    period, steps = over_time(number, now)
    funnel = dict(zip(("Served", "Seen", "Read"), zip(*steps, strict=True), strict=True))
    related = related_pages.look(row.article, None, Query, site_cache).slate
    return show(
        request,
        "article",
        "Article",
        row=row,
        document=document,
        portrait=portrait,
        hot=hot_parts(portrait, now, site_cache.policy),
        funnel=chart(period, funnel, spell_number),
        totals={name: sum(counts) for name, counts in funnel.items()},
        audience=audience(number),
        copies=_grouped_with(site_cache, row.article, "copy_of", now),
        story=_grouped_with(site_cache, row.article, "story", now),
        related=rows_for(related.articles, site_cache, now),
        pinned={pick.article for pick in related.picks if pick.reason == PIN},
        rules=[rule for rule in unended(now) if rule.for_engine().is_about(row.article)],
        notices=notices_of(document),
        held=held_fields(document),
        history=_history(document)[:CHANGES_SHOWN],
        suggestions=headlines(site_cache, now),
        behind=tail.is_behind(now),
    )


@page(get=Right.EDIT, post=Right.EDIT)
def write(request: HttpRequest, number: int | None = None) -> HttpResponse:
    document = {} if number is None else document_or_404(number)
    form = ArticleForm(request.POST or None, document)
    if not form.is_valid():
        return _form_page(request, form)
    changes = form.changes()
    article_id = document.get("_id") or changes.get("id") or _new_id(changes["title"])
    try:
        editing.save(actor_of(request), changes | {"id": article_id}, form.cleaned_data["version"])
    except editing.VersionConflict:
        if number is None:
            form.add_error("id", "Another article has this id.")
            return _form_page(request, form)
        return _edit_conflict(request, document_or_404(number))
    wait_for_refresh()
    messages.success(request, "Saved.")
    return redirect("admin:article", articles.by_id([article_id])[article_id]["number"])


@page(post=Right.EDIT)
def let_go(request: HttpRequest, number: int) -> HttpResponse:
    document, names = document_or_404(number), request.POST.getlist("field")
    if editing.let_go(actor_of(request), document, names):
        wait_for_refresh()
        messages.success(request, "That field follows its source again.")
    else:
        messages.info(request, "Nobody holds that field any more.")
    return redirect("admin:article", number)


@page(post=Right.EDIT)
def regroup(request: HttpRequest, number: int) -> HttpResponse:
    facts, form = articles.facts(document_or_404(number)), RegroupForm(request.POST)
    if not form.is_valid():
        raise UserError(" ".join(str(error) for errors in form.errors.values() for error in errors))
    grouping, other = form.cleaned_data["bond"], form.cleaned_data["other"]
    actor, catalogue = actor_of(request), site_cache_of(request).snapshot.catalogue
    if other is None:
        duplicate_overrides.separate(actor, facts, grouping, catalogue)
    elif other["number"] == number:
        raise UserError("That is this article’s own id. Give the other article’s.")
    else:
        duplicate_overrides.join(actor, facts, articles.facts(other), grouping, catalogue)
    wait_for_refresh()
    messages.success(request, "Regrouped. No later analysis will undo it.")
    return redirect("admin:article", number)


@page(get=Right.LOOK)
def receipt(request: HttpRequest, number: int) -> HttpResponse:
    document = document_or_404(number)
    if "withdrawn_at" not in document:
        raise Http404
    return show(
        request,
        "receipt",
        "Withdrawal receipt",
        row=row_of(document, site_cache_of(request), clock.now()),
        withdrawn_at=document["withdrawn_at"],
        withdrawal=_history(document).filter(verb="withdrew").first(),
        receipt=receipt_for(document["number"]),
        now=clock.now(),
    )


def _edit_conflict(request: HttpRequest, document: Document) -> HttpResponse:
    """Shows the editor's text again, beside what was saved meanwhile. Saving it now overwrites."""
    data = request.POST.copy()
    data["version"] = document["version"]
    form = ArticleForm(data, document)
    latest = _history(document).first()
    conflict = {"differences": form.differences(), "latest": latest}
    return _form_page(request, form, HTTPStatus.CONFLICT, conflict=conflict)


def _form_page(
    request: HttpRequest, form: ArticleForm, status: int = 200, **more: Any
) -> HttpResponse:
    title = "Edit an article" if form.document else "Write an article"
    known = labels(site_cache_of(request).snapshot.catalogue, clock.now())
    return show(request, "article_form", title, status, form=form, suggestions=known, **more)


def _grouped_with(
    site_cache: SiteCache, facts: Article, grouping: duplicate_overrides.Grouping, now: int
) -> dict[str, Any]:
    others = duplicate_overrides.grouped_with(facts, grouping, site_cache.snapshot.catalogue)
    rows = rows_for(reversed(others[-GROUP_SHOWN:]), site_cache, now)
    return {"grouping": grouping, "rows": rows, "more": len(others) - len(rows)}


def _history(document: Document) -> QuerySet[AuditEntry]:
    ids = [document["_id"], *document.get("former_ids", ())]
    return AuditEntry.objects.filter(kind=Kind.ARTICLE, subject__in=ids).order_by("-id")


def _new_id(title: str) -> str:
    return f"{slugify(title)[:40]}-{secrets.token_hex(3)}".lstrip("-")
