"""The views of one article: its page, its form, its copies and story, and its receipt."""

import secrets
from functools import partial
from http import HTTPStatus
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.text import slugify

from newsrec.articles import duplicate_overrides, editing
from newsrec.articles.corrections import has_page, notices_of
from newsrec.articles.editions import OthersArticle, rows_within
from newsrec.articles.timing import NeverShown
from newsrec.audit.entries import Kind
from newsrec.base import clock
from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.base.time import format_time
from newsrec.headlines import lifecycle
from newsrec.headlines.findings import Finding
from newsrec.models import AuditEntry
from newsrec.pages.portraits import article_portraits
from newsrec.policy.rule_cache import unended
from newsrec.related import related_pages
from newsrec.reports import tail
from newsrec.reports.article import audience, over_time
from newsrec.reports.withdrawals import receipt_of, withdrawals_of
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.web.desk.audit_trail import entries_for
from newsrec.web.desk.charts import chart
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.editions import as_filter, is_own
from newsrec.web.desk.forms.articles import ArticleForm
from newsrec.web.desk.forms.naming import RegroupForm
from newsrec.web.desk.held_fields import held_fields
from newsrec.web.desk.hot_parts import hot_parts
from newsrec.web.desk.outcomes import tell
from newsrec.web.desk.rights import Right, actor_of, bound_to
from newsrec.web.desk.rows import document_or_404, row_of, rows_for
from newsrec.web.desk.suggestions import headlines, labels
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
        history=entries_for(request, _history(document))[:CHANGES_SHOWN],
        suggestions=headlines(request),
        behind=tail.is_behind(now),
    )


@page(get=Right.EDIT, post=Right.EDIT, by_edition=True)
def write(request: HttpRequest, number: int | None = None) -> HttpResponse:
    document = {} if number is None else document_or_404(request, number)
    if document and not is_own(request, document):
        raise PermissionDenied("This article isn’t your editions’ alone, so you can’t change it.")
    form = ArticleForm(request, request.POST or None, document, request.FILES or None)
    if not form.is_valid():
        return _form_page(request, form)
    changes = form.changes()
    article_id = document.get("_id") or changes.get("id") or _new_id(changes["title"])
    try:
        row, version = changes | {"id": article_id}, form.cleaned_data["version"]
        outcome = editing.save(actor_of(request), row, version)
    except PermissionDenied as error:
        form.add_error(None, str(error))
        return _form_page(request, form, HTTPStatus.FORBIDDEN)
    except NeverShown as refusal:
        form.add_error("expires_at", str(refusal))
        return _form_page(request, form)
    except OthersArticle:
        form.add_error(None, "Another edition’s article has this id or this address.")
        return _form_page(request, form)
    except editing.VersionConflict:
        if number is None:
            form.add_error("id", "Another article has this id.")
            return _form_page(request, form)
        return _edit_conflict(request, form, document_or_404(request, number))
    wait_for_refresh()
    tell(request, outcome.added or outcome.updated, "Saved.")
    return redirect("admin:article", articles.by_id([article_id])[article_id]["number"])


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
    history = _history(document).filter(verb="withdrew")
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


def _edit_conflict(request: HttpRequest, refused: ArticleForm, document: Document) -> HttpResponse:
    """Shows the editor's text again, beside what was saved meanwhile. Saving it now overwrites."""
    data = cast(QueryDict, refused.data).copy()
    data["version"] = document["version"]
    form = ArticleForm(request, data, document)
    latest = _history(document).first()
    conflict = {"differences": form.differences(), "latest": latest}
    return _form_page(request, form, HTTPStatus.CONFLICT, conflict=conflict)


def _form_page(
    request: HttpRequest, form: ArticleForm, status: int = 200, **more: Any
) -> HttpResponse:
    title = "Edit an article" if form.document else "Write an article"
    more |= {"picture": address_on_desk(form.picture_shown()), "suggestions": labels(request)}
    return show(request, "article_form", title, status, form=form, **more)


def _grouped_with(
    request: HttpRequest, facts: Article, grouping: duplicate_overrides.Grouping
) -> dict[str, Any]:
    catalogue, bound = site_cache_of(request).snapshot.catalogue, bound_to(request)
    grouped = duplicate_overrides.grouped_with(facts, grouping, catalogue)
    others = [number for number in grouped if catalogue.articles[number].belongs_to(bound)]
    rows = rows_for(request, reversed(others[-GROUP_SHOWN:]))
    return {"grouping": grouping, "rows": rows, "more": len(others) - len(rows)}


def _history(document: Document) -> QuerySet[AuditEntry]:
    ids = [document["_id"], *document.get("former_ids", ())]
    return AuditEntry.objects.filter(kind=Kind.ARTICLE, subject__in=ids).order_by("-id")


def _new_id(title: str) -> str:
    return f"{slugify(title)[:40]}-{secrets.token_hex(3)}".lstrip("-")
