"""Previews what a draft rule would do to recent readers' next pages."""

from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

from exposure.newsletters import MAIL_SURFACES
from exposure.record import LAYOUT
from newsrec.engine.layouts import Module, ModuleList
from newsrec.rules.visits import RecentVisit, joined, latest_pages, recent_visits, visits_to
from newsrec_core.policy import Policy
from newsrec_core.rule import Rule, Scope
from newsrec_core.slate import Slate
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import NEVER

READERS = 50  # each costs two runs of the engine


class PageComparison(NamedTuple):
    visit: RecentVisit
    before: list[Slate]  # by module, if the page is a layout
    after: list[Slate]

    @property
    def replaced(self) -> int:
        """The number of articles that would leave the page."""
        return len(set(joined(self.before).articles) - set(joined(self.after).articles))


@dataclass(frozen=True)
class Preview:
    readers: int
    changed: list[PageComparison]  # those whose articles, or their order, would differ
    stand_in: Module | None = None  # what it was tried on, if no recent layout has its modules

    @property
    def share(self) -> float | None:
        return len(self.changed) / self.readers if self.readers else None

    @property
    def replaced(self) -> float:
        """The mean number of articles that would leave a page that changes."""
        return sum(each.replaced for each in self.changed) / max(1, len(self.changed))


def preview_of(rule: Rule, snapshot: Snapshot, policy: Policy, now: int) -> Preview:
    """Compares pages with and without the rule, as if in force now and replacing its namesake."""
    others = (other for other in policy.rules if other.name != rule.name)
    draft = replace(policy, rules=(replace(rule, starts_at=-NEVER, ends_at=NEVER), *others))
    changed, (visits, stand_in) = [], _visits_for(rule.scope, now)
    for visit in (each.in_editions(rule.editions) for each in visits):
        before, after = visit.slates(snapshot, policy), visit.slates(snapshot, draft)
        if [slate.articles for slate in before] != [slate.articles for slate in after]:
            changed.append(PageComparison(visit, before, after))
    return Preview(len(visits), changed, stand_in)


def _visits_for(scope: Scope, now: int) -> tuple[list[RecentVisit], Module | None]:
    """Returns the visits to try a rule on. One that names modules needs pages that have them."""
    if scope.surfaces and set(scope.surfaces) <= set(MAIL_SURFACES):  # which no visit is to
        surface = min(scope.surfaces)
        queries = (replace(each.query, surface=surface) for each in recent_visits(READERS, now))
        return [RecentVisit(query, "recommended") for query in queries], None
    if not scope.modules:
        return recent_visits(READERS, now), None
    having = (
        page
        for page in latest_pages()
        if any(name.casefold() in scope.modules for name, *_ in page.modules or ())
    )
    if visits := visits_to(having, READERS, now):
        return visits, None
    lists = (name for name in get_args(ModuleList) if name in scope.lists)
    module = Module(scope.modules[0], next(lists, "recommended"))
    alone = [RecentVisit(each.query, LAYOUT, (module,)) for each in recent_visits(READERS, now)]
    return alone, module
