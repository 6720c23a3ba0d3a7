"""Editors' rules: the list, one rule with its progress, and the form with its preview."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from newsrec.articles.editing import NEW, VersionConflict
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.models import StoredRule
from newsrec.policy.rule_cache import unended
from newsrec.rules import saving
from newsrec.rules.conflicts import RuleConflict, conflicts_of
from newsrec.rules.preview import preview_of
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.differences import differences
from newsrec.web.desk.forms.rules import RuleForm
from newsrec.web.desk.rights import Right, actor_of
from newsrec.web.desk.rows import numbers_in, rows_for
from newsrec.web.desk.slates import lines_of
from newsrec.web.desk.suggestions import headlines
from newsrec.web.desk.wording import scope_of, subjects_of, what_it_does
from newsrec.web.state import site_cache_of, wait_for_refresh
from newsrec_core.rule import ANY_PRICE

PAGE_SIZE = 50
EXAMPLES = 3
ARTICLES_IN_LIST = 3


@page(get=Right.LOOK)
def listing(request: HttpRequest) -> HttpResponse:
    now, ended = clock.now(), "ended" in request.GET
    rules = (
        StoredRule.objects.filter(ends_at__lte=now).order_by("-ends_at") if ended else unended(now)
    )
    part = Paginator(rules.select_related("pacing"), PAGE_SIZE).get_page(request.GET.get("page"))
    described = [_described(request, rule, now, ARTICLES_IN_LIST) for rule in part]
    return show(request, "rules", "Rules", part=part, rules=described, ended=ended)


@page(get=Right.LOOK)
def rule(request: HttpRequest, number: int) -> HttpResponse:
    found, now = get_object_or_404(StoredRule, pk=number), clock.now()
    conflicts = [] if found.state(now) == "ended" else _conflicts(request, found, now)
    return show(request, "rule", "Rule", conflicts=conflicts, **_described(request, found, now))


@page(get=Right.EDIT, post=Right.EDIT)
def write(request: HttpRequest, number: int | None = None) -> HttpResponse:
    stored = None if number is None else get_object_or_404(StoredRule, pk=number)
    ticked = rows_for(
        numbers_in(request.GET.getlist("article")), site_cache_of(request), clock.now()
    )
    form = RuleForm(request.POST or None, stored, {"articles": [row.article.id for row in ticked]})
    if not form.is_valid():
        return _form_page(request, form)
    if "preview" in request.POST:
        return _form_page(request, form, **_previewed(request, form.rule, clock.now()))
    try:
        saving.save(
            actor_of(request), form.rule, (form.cleaned_data["version"] or NEW) if stored else NEW
        )
    except VersionConflict:
        return _edit_conflict(request, form)
    wait_for_refresh()
    messages.success(request, "Saved.")
    return redirect("admin:rule", form.rule.pk)


@page(post=Right.EDIT)
def end(request: HttpRequest, number: int) -> HttpResponse:
    found, now = get_object_or_404(StoredRule, pk=number), clock.now()
    if found.state(now) != "live":
        raise UserError("This rule isn’t live, so it can’t be ended.")
    found.ends_at = now
    try:
        saving.save(actor_of(request), found)
    except ValidationError as error:
        raise UserError(f"{' '.join(error.messages)} Edit the rule, or delete it.") from None
    messages.success(request, "Ended. Pages follow within two seconds.")
    return redirect("admin:rule", number)


@page(post=Right.EDIT)
def delete(request: HttpRequest, number: int) -> HttpResponse:
    saving.delete(actor_of(request), get_object_or_404(StoredRule, pk=number).name)
    messages.success(request, "Deleted. Pages follow within two seconds.")
    return redirect("admin:rules")


def _described(
    request: HttpRequest, rule: StoredRule, now: int, most: int | None = None
) -> dict[str, Any]:
    site_cache, named = site_cache_of(request), rule.articles[:most]
    number_of = site_cache.snapshot.catalogue.number_of
    pacing = getattr(rule, "pacing", None)
    return {
        "rule": rule,
        "state": rule.state(now),
        "effect": what_it_does(rule),
        "articles": [
            (n, site_cache.cards[n].fields()["title"]) if (n := number_of.get(id)) else (None, id)
            for id in named
        ],
        "more_articles": len(rule.articles) - len(named),
        "labels": subjects_of(rule),
        "scope": scope_of(rule),
        "pacing": pacing,
        "at_any_price": pacing and pacing.price >= ANY_PRICE,
    }


def _conflicts(request: HttpRequest, rule: StoredRule, now: int) -> list[RuleConflict]:
    site_cache = site_cache_of(request)
    return conflicts_of(rule.for_engine(), site_cache.snapshot.catalogue, site_cache.policy, now)


def _previewed(request: HttpRequest, draft: StoredRule, now: int) -> dict[str, Any]:
    site_cache, acting = site_cache_of(request), draft.for_engine()
    preview = preview_of(acting, site_cache.snapshot, site_cache.policy, now)
    known = site_cache.snapshot.catalogue.articles
    examples = []
    for visit, before, after in preview.changed[:EXAMPLES]:
        old, new = set(before.articles), set(after.articles)
        marked = {n for n in new if n not in old or acting.is_about(known[n])}
        pages = lines_of(before, site_cache, old - new), lines_of(after, site_cache, marked)
        examples.append((visit, *pages))
    return {
        "preview": preview,
        "examples": examples,
        "conflicts": _conflicts(request, draft, now),
        "draft": _described(request, draft, now, PAGE_SIZE),
    }


def _edit_conflict(request: HttpRequest, form: RuleForm) -> HttpResponse:
    if form.stored is None:
        form.add_error("name", "Another rule has this name.")
        return _form_page(request, form)
    latest = get_object_or_404(StoredRule, pk=form.stored.pk)
    data = request.POST.copy()
    data["version"] = str(latest.version)
    undone = differences(saving.written_fields(latest), saving.written_fields(form.rule))
    again = RuleForm(data, latest, {})
    return _form_page(request, again, HTTPStatus.CONFLICT, latest=latest, differences=undone)


def _form_page(
    request: HttpRequest, form: RuleForm, status: int = 200, **more: Any
) -> HttpResponse:
    title = "Edit a rule" if form.stored else "A new rule"
    known = headlines(site_cache_of(request), clock.now())
    return show(request, "rule_form", title, status, form=form, suggestions=known, **more)
