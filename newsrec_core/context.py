"""What every stage is given: the query, the site, the policy, and the reader summed up once."""

from dataclasses import dataclass

import numpy as np

from newsrec_core.arrays import Floats, Integers, Mask, Numbers
from newsrec_core.catalogue import Catalogue
from newsrec_core.event import EventType, context_code
from newsrec_core.interest import interest_weights
from newsrec_core.meters import Meters
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import VISIT_GAP, Choice, Stage
from newsrec_core.rule import Action, Rule
from newsrec_core.snapshot import Snapshot
from newsrec_core.tally import Tally
from newsrec_core.taste import Taste, endorsements
from newsrec_core.trails import Kind


@dataclass(frozen=True, slots=True)
class Context:
    query: Query
    snapshot: Snapshot
    policy: Policy
    catalogue: Catalogue
    meters: Meters
    group_favourites: Numbers
    acted_on: Numbers  # the article of each of the reader's acts
    act_types: Integers
    interest: Floats  # each act's weight; see `interest_weights`
    reads: Numbers  # latest first
    read_times: Integers
    stage: Stage
    categories: Taste
    publishers: Taste
    endorsed: dict[int, float]  # by category: likes, collections and shares of late, most first
    rules: tuple[Rule, ...]  # those of the policy's that act on this list

    @classmethod
    def of(
        cls,
        query: Query,
        snapshot: Snapshot,
        policy: Policy,
        group: Numbers,
        rules: tuple[Rule, ...] = (),
    ) -> "Context":
        acts, catalogue = query.reader.acts, snapshot.catalogue
        acted_on, act_types = catalogue.known(acts["article"]), acts["type"]
        interest = interest_weights(acts, query.time)
        reads = np.flatnonzero(act_types == EventType.READ.value)[::-1]
        read_times = acts["time"][reads]
        stage = Stage.NEW
        if len(reads):
            stage = Stage.BACK if query.time - read_times[0] > VISIT_GAP else Stage.READING
        return cls(
            query=query,
            snapshot=snapshot,
            policy=policy,
            catalogue=catalogue,
            meters=snapshot.counters.meters,
            group_favourites=group,
            acted_on=acted_on,
            act_types=act_types,
            interest=interest,
            reads=acted_on[reads],
            read_times=read_times,
            stage=stage,
            categories=Taste.of(catalogue.category, acted_on, interest),
            publishers=Taste.of(catalogue.publisher, acted_on, interest),
            endorsed=endorsements(catalogue.category, acted_on, act_types, interest),
            rules=rules,
        )

    @property
    def device(self) -> int:
        return context_code(self.query.device)

    @property
    def region(self) -> int:
        return context_code(self.query.region or self.query.reader.profile.region)

    def tally(self, kind: Kind, value: int = 0) -> Tally:
        return self.snapshot.counters.trails.tally(kind, value, self.query.time)

    def rules_to(self, *actions: Action) -> list[Rule]:
        return [rule for rule in self.rules if rule.action in actions]

    def choices(self, level: str) -> list[Choice]:
        return [choice for choice in self.query.reader.profile.choices if choice.level == level]

    def turned(self, level: str, articles: Numbers) -> Mask:
        """Which articles have a category or a publisher that the reader set to this level."""
        found = np.zeros(len(articles), bool)
        for facet, value, _ in self.choices(level):
            found |= self.catalogue.labelled(articles, facet, value)
        return found

    def articles_with(self, act: EventType) -> Numbers:
        return self.acted_on.compress(self.act_types == act.value)
