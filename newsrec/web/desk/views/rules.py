"""Editors' rules: the list, one rule with its progress, and the form with its preview."""

from dataclasses import replace
from http import HTTPStatus
from typing import Any

import numpy as np
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from newsrec.articles.editing import NEW, VersionConflict
from newsrec.articles.editions import rows_within
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.experiments import lifecycle as experiments
from newsrec.models import StoredRule
from newsrec.policy.rule_cache import unended
from newsrec.rules import saving
from newsrec.rules.conflicts import conflicts_of
from newsrec.rules.preview import preview_of
from newsrec.rules.visits import joined
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.differences import differences
from newsrec.web.desk.editions import visible_ids
from newsrec.web.desk.forms.rules import RuleForm
from newsrec.web.desk.rights import Right, actor_of, bound_to
from newsrec.web.desk.rows import numbers_in, rows_for
from newsrec.web.desk.slates import lines_of
from newsrec.web.desk.suggestions import headlines
from newsrec.web.desk.wording import scope_of, subjects_of, what_it_does
from newsrec.web.state import site_cache_of, wait_for_refresh
from newsrec_core.catalogue import Catalogue
from newsrec_core.eligibility import Eligibility
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.rule import ANY_PRICE

PAGE_SIZE = 50
EXAMPLES = 3
ARTICLES_IN_LIST = 3
_WHEN_IT_ACTS = {
    "live": "",
    "scheduled": "It does nothing until its start.",
    "ended": "It has ended, so it does nothing.",
}


@page(get=Right.LOOK, by_edition=True)
def listing(request: HttpRequest) -> HttpResponse:
    now, ended = clock.now(), "ended" in request.GET
    rules = (
        StoredRule.objects.filter(ends_at__lte=now).order_by("-ends_at") if ended else unended(now)
    )
    rules = rows_within(bound_to(request), rules)
    part = Paginator(rules.select_related("pacing"), PAGE_SIZE).get_page(request.GET.get("page"))
    described = [_described(request, rule, now, ARTICLES_IN_LIST) for rule in part]
    return show(request, "rules", "Rules", part=part, rules=described, ended=ended)


@page(get=Right.LOOK, by_edition=True)
def rule(request: HttpRequest, number: int) -> HttpResponse:
    found, now = get_object_or_404(_rules(request), pk=number), clock.now()
    conflicts = [] if found.state(now) == "ended" else _conflicts(request, found, now)
    return show(request, "rule", "Rule", conflicts=conflicts, **_described(request, found, now))


@page(get=Right.EDIT, post=Right.EDIT, by_edition=True)
def write(request: HttpRequest, number: int | None = None) -> HttpResponse:
    stored = None if number is None else get_object_or_404(_rules(request), pk=number)
    form = RuleForm(request, request.POST or None, stored, _initial(request, stored))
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
    except PermissionDenied:  # the name is another edition's rule's
        form.add_error("name", "Another rule has this name.")
        return _form_page(request, form)
    wait_for_refresh()
    messages.success(request, f"Saved. {_WHEN_IT_ACTS[form.rule.state(clock.now())]}".strip())
    _warn_of_experiments(request, form.rule)
    return redirect("admin:rule", form.rule.pk)


@page(post=Right.EDIT, by_edition=True)
def end(request: HttpRequest, number: int) -> HttpResponse:
    found, now = get_object_or_404(_rules(request), pk=number), clock.now()
    if found.state(now) != "live":
        raise UserError("This rule isn’t live, so it can’t be ended.")
    found.ends_at = now
    try:
        saving.save(actor_of(request), found)
    except ValidationError as error:
        raise UserError(f"{' '.join(error.messages)} Edit the rule, or delete it.") from None
    messages.success(request, "Ended. Pages follow within two seconds.")
    _warn_of_experiments(request, found)
    return redirect("admin:rule", number)


@page(post=Right.EDIT, by_edition=True)
def delete(request: HttpRequest, number: int) -> HttpResponse:
    saving.delete(actor_of(request), get_object_or_404(_rules(request), pk=number).name)
    messages.success(request, "Deleted. Pages follow within two seconds.")
    return redirect("admin:rules")


def _warn_of_experiments(request: HttpRequest, rule: StoredRule) -> None:
    """Says so if a rule that isn't live still acts, since an arm turns it on whatever its dates."""
    arms = (arm for each in experiments.unended() for arm in each.plan.arms)
    if rule.state(clock.now()) != "live" and any(rule.name in arm.with_rules for arm in arms):
        messages.warning(request, "An experiment’s arm still turns it on for that arm’s readers.")


def _rules(request: HttpRequest) -> QuerySet[StoredRule]:
    return rows_within(bound_to(request), StoredRule.objects.all())


def _initial(request: HttpRequest, stored: StoredRule | None) -> dict[str, Any]:
    if stored:
        return {"articles": visible_ids(request, stored.articles)}
    ticked = rows_for(request, numbers_in(request.GET.getlist("article")))
    return {
        "articles": [row.article.id for row in ticked],
        "modules": request.GET.getlist("module"),
    }


def _described(
    request: HttpRequest, rule: StoredRule, now: int, most: int | None = None
) -> dict[str, Any]:
    site_cache, ids = site_cache_of(request), visible_ids(request, rule.articles)
    catalogue, named = site_cache.snapshot.catalogue, ids[:most]
    number_of = catalogue.number_of
    pacing = getattr(rule, "pacing", None)
    return {
        "rule": rule,
        "state": rule.state(now),
        "effect": what_it_does(rule),
        "articles": [
            (n, site_cache.cards[n].fields()["title"]) if (n := number_of.get(id)) else (None, id)
            for id in named
        ],
        "more_articles": len(ids) - len(named),
        "sponsored": _sponsored_by(rule, catalogue),
        "labels": subjects_of(rule),
        "scope": scope_of(rule),
        "pacing": pacing,
        "at_any_price": pacing and pacing.price >= ANY_PRICE,
    }


def _sponsored_by(rule: StoredRule, catalogue: Catalogue) -> int:
    """Counts the sponsored articles that a rule puts on pages."""
    acting = rule.for_engine()
    asked = Eligibility.of(Query(Reader(""), 0), catalogue, (acting,), frozenset()).sponsored
    return 0 if asked is None else int(catalogue.sponsored[np.unique(asked)].sum())


def _conflicts(request: HttpRequest, rule: StoredRule, now: int) -> list[str]:
    """Returns a rule's conflicts in words, which name only what the user may see."""
    site_cache, bound = site_cache_of(request), bound_to(request)
    acting = replace(rule.for_engine(), articles=tuple(visible_ids(request, rule.articles)))
    found = conflicts_of(acting, site_cache.snapshot.catalogue, site_cache.policy, now, bound)
    return [conflict.detail for conflict in found]


def _previewed(request: HttpRequest, draft: StoredRule, now: int) -> dict[str, Any]:
    site_cache, acting = site_cache_of(request), draft.for_engine()
    preview = preview_of(acting, site_cache.snapshot, site_cache.policy, now)
    known = site_cache.snapshot.catalogue.articles
    examples = []
    for visit, before, after in preview.changed[:EXAMPLES]:
        old, new = set(joined(before).articles), set(joined(after).articles)
        marked = {n for n in new if n not in old or acting.is_about(known[n])}
        names = [module.name for module in visit.modules] or [""]
        parts = [
            (name, lines_of(was, site_cache, old - new), lines_of(will_be, site_cache, marked))
            for name, was, will_be in zip(names, before, after, strict=True)
            if was.articles != will_be.articles
        ]
        examples.append((visit, parts))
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
    latest = get_object_or_404(_rules(request), pk=form.stored.pk)
    data = request.POST.copy()
    data["version"] = str(latest.version)
    latest.articles = visible_ids(request, latest.articles)
    undone = differences(saving.written_fields(latest), saving.written_fields(form.rule))
    again = RuleForm(request, data, latest, {})
    return _form_page(request, again, HTTPStatus.CONFLICT, latest=latest, differences=undone)


def _form_page(
    request: HttpRequest, form: RuleForm, status: int = 200, **more: Any
) -> HttpResponse:
    title = "Edit a rule" if form.stored else "A new rule"
    known = headlines(request)
    return show(request, "rule_form", title, status, form=form, suggestions=known, **more)
