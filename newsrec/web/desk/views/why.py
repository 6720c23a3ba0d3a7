"""The view that explains why an article isn't showing, to one reader or to the latest ones."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from django.forms import HiddenInput
from django.http import HttpRequest, HttpResponse

from coldstart.groups import groups_of
from newsrec.base import clock
from newsrec.engine import Module
from newsrec.models import StoredRule
from newsrec.pages import readers
from newsrec.pages.site_cache import SiteCache
from newsrec.policy.groups import typical_members
from newsrec.rules.visits import RecentVisit, modules_of, recent_visits
from newsrec.rules.why import Explanation
from newsrec.rules.why_by_surface import explain_surfaces, rules_about
from newsrec.rules.why_in_layout import explain_visit
from newsrec.web.desk.decorators import page, require, show
from newsrec.web.desk.editions import editions_shown
from newsrec.web.desk.forms.lookups import WhyForm
from newsrec.web.desk.rights import Right, rights_of
from newsrec.web.desk.rows import row_of
from newsrec.web.desk.served_layouts import latest_layouts, module_names
from newsrec.web.desk.slates import lines_of
from newsrec.web.desk.suggestions import headlines
from newsrec.web.desk.wording import FEATURES, scope_of, source_name
from newsrec.web.state import site_cache_of
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Profile, Reader
from newsrec_core.rule import Scope

READERS = 50


@page(get=Right.LOOK, by_edition=True)
def why(request: HttpRequest) -> HttpResponse:
    if request.GET.get("reader"):
        require(request, Right.SEE_READERS)
    form = WhyForm(request, request.GET or None)
    form.offer_editions(request)
    if not (modules := module_names(request)):
        form.fields["module"].widget = HiddenInput()
    if Right.SEE_READERS not in rights_of(request):
        del form.fields["reader"]
    answer = _answer(request, **form.cleaned_data) if form.is_valid() else {}
    known = headlines(request) | {"modules": [(name, "") for name in modules]}
    return show(request, "why", "Why isn’t it showing?", form=form, suggestions=known, **answer)


def _answer(
    request: HttpRequest,
    article: Any,
    group: str,
    subscriber: bool | None,
    segment: str | None,
    reader: str | None = None,
    edition: str = "",
    **where: Any,
) -> dict[str, Any]:
    site_cache, now = site_cache_of(request), clock.now()
    number, (_, policy, snapshot, _) = article["number"], site_cache.treatment(reader or "")
    where = {name: value for name, value in where.items() if value}
    editions = editions_shown(request, edition)
    modules = _layout_with(request, where["module"]) if "module" in where else ()

    def as_asked(visit: RecentVisit) -> RecentVisit:
        asked = RecentVisit(replace(visit.query, **where), visit.page, modules or visit.modules)
        return asked.in_editions(editions)

    if reader:
        one, others = readers.current([reader], policy)[0], []
    else:
        segment = segment and segment.casefold()
        typical = typical_members(policy)[group] if group else Profile()
        one = Reader("newcomer", replace(typical, segment=segment, subscriber=bool(subscriber)))
        scope = Scope(
            (group,) if group else (), segments=(segment,) if segment else (), subscriber=subscriber
        )
        others = recent_visits(READERS, now, lambda ids: _members(ids, scope, site_cache.policy))
    visit = as_asked(RecentVisit(Query(one, now), "recommended"))
    surfaces = explain_surfaces(number, visit, snapshot, policy)
    # The editor is asking about wherever it doesn't show, and most of all about a rule there.
    detailed = min(surfaces, key=lambda each: (each.found.shown, each.found.stage != "filter"))
    differ = len({(each.found.shown, each.found.cause) for each in surfaces}) > 1
    acting = {rule.name for each in surfaces for rule in each.found.rules}
    covering = rules_about(number, now, snapshot, policy)
    elsewhere = {r.name for r in covering if r.action == "exclude" and r.reaches(editions)} - acting
    return {
        "row": row_of(request, article),
        "outcomes": _by_outcome(
            [explain_visit(number, as_asked(each), snapshot, policy) for each in others]
        ),
        "asked": len(others),
        "surfaces": surfaces if differ else [],
        "detailed": detailed,
        "elsewhere": [
            (rule, scope_of(rule)) for rule in StoredRule.objects.filter(name__in=elsewhere)
        ],
        **_in_detail(detailed.found, number, site_cache),
    }


def _layout_with(request: HttpRequest, name: str) -> tuple[Module, ...]:
    """Returns the modules of the latest layout that has this one, or else this one alone."""
    for served, modules in latest_layouts(request):
        if any(module.name.casefold() == name.casefold() for module in modules):
            return modules_of(served)
    return (Module(name),)


def _members(reader_ids: list[str], scope: Scope, policy: Policy) -> list[str]:
    return [
        id
        for id, reader in readers.for_scopes(reader_ids, [scope]).items()
        if reader.fits(scope) and set(scope.groups) <= set(groups_of(reader.profile, policy))
    ]


def _by_outcome(explanations: list[Explanation]) -> list[tuple[Explanation, int, float]]:
    """Returns an example of each outcome, with how many readers had it and their share."""
    by_cause = defaultdict(list)
    for each in explanations:
        by_cause[each.cause].append(each)
    alike = sorted(by_cause.values(), key=len, reverse=True)
    return [(each[0], len(each), len(each) / len(explanations)) for each in alike]


def _in_detail(found: Explanation, number: int, site_cache: SiteCache) -> dict[str, Any]:
    rival = found.rival.article if found.rival else number
    lines = lines_of(found.slate, site_cache, {number if found.shown else rival})
    in_modules = [
        line._replace(module=name) for line, name in zip(lines, found.modules, strict=False)
    ]
    return {
        "found": found,
        "sources": [(source_name(each.source), each) for each in found.sources],
        "rival_title": site_cache.cards[rival].fields()["title"] if found.rival else "",
        "features": [
            (w, *found.features[name]) for name, w in FEATURES.items() if name in found.features
        ],
        "lines": in_modules or lines,
    }
