"""What a rule would do to recent readers' next pages. A draft is only another policy."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from newsrec.rules.visits import Visit, recent_visits
from newsrec_core.policy import Policy
from newsrec_core.rule import Rule
from newsrec_core.slate import Slate
from newsrec_core.snapshot import Snapshot
from newsrec_core.time import NEVER

READERS = 50  # each costs two runs of the engine


class Comparison(NamedTuple):
    visit: Visit
    before: Slate
    after: Slate

    @property
    def replaced(self) -> int:
        """How many of the page's articles would leave it."""
        return len(set(self.before.articles) - set(self.after.articles))


@dataclass(frozen=True)
class Preview:
    readers: int
    changed: list[Comparison]  # those whose articles, or their order, would differ

    @property
    def share(self) -> float | None:
        return len(self.changed) / self.readers if self.readers else None

    @property
    def replaced(self) -> float:
        """On a page that changes, on average."""
        return sum(each.replaced for each in self.changed) / max(1, len(self.changed))


def preview_of(rule: Rule, snapshot: Snapshot, policy: Policy, now: int) -> Preview:
    """As if it were in force now, in place of any rule of its name."""
    others = (other for other in policy.rules if other.name != rule.name)
    draft = replace(policy, rules=(replace(rule, starts_at=-NEVER, ends_at=NEVER), *others))
    changed, visits = [], recent_visits(READERS, now)
    for visit in visits:
        before, after = visit.slate(snapshot, policy), visit.slate(snapshot, draft)
        if before.articles != after.articles:
            changed.append(Comparison(visit, before, after))
    return Preview(len(visits), changed)
