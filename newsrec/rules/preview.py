"""Previews what a draft rule would do to recent readers' next pages."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from newsrec.rules.visits import RecentVisit, recent_visits
from newsrec_core.policy import Policy
from newsrec_core.rule import Rule
from newsrec_core.slate import Slate
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import NEVER

READERS = 50  # each costs two runs of the engine


class PageComparison(NamedTuple):
    visit: RecentVisit
    before: Slate
    after: Slate

    @property
    def replaced(self) -> int:
        """The number of articles that would leave the page."""
        return len(set(self.before.articles) - set(self.after.articles))


@dataclass(frozen=True)
class Preview:
    readers: int
    changed: list[PageComparison]  # those whose articles, or their order, would differ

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
    changed, visits = [], recent_visits(READERS, now)
    for visit in visits:
        before, after = visit.slate(snapshot, policy), visit.slate(snapshot, draft)
        if before.articles != after.articles:
            changed.append(PageComparison(visit, before, after))
    return Preview(len(visits), changed)
