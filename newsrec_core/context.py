"""The context that every stage is given: query, snapshot, policy and a summary of the reader."""

from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import NO_NUMBERS, Floats, Integers, Mask, Numbers, Records, among
from newsrec_core.article_counters import ArticleCounters
from newsrec_core.catalogue import Catalogue
from newsrec_core.eligibility import Eligibility, languages_of
from newsrec_core.event import FAMILY, EventType, context_code
from newsrec_core.kernel import kernel
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.read_counts import ReadCounts
from newsrec_core.reader import VISIT_GAP, Choice, Stage
from newsrec_core.recent_reads import Crowd
from newsrec_core.rule import Action, Rule
from newsrec_core.sightings import NO_SIGHTINGS, Sightings
from newsrec_core.snapshot import Snapshot
from newsrec_core.tastes import Tastes
from newsrec_core.time import HOUR

RANKED_IMPRESSIONS = 40  # they far outnumber reads, and only the latest say anything of taste
_READ, _IMPRESSION = EventType.READ.value, EventType.IMPRESSION.value


class Context(NamedTuple):
    query: Query
    snapshot: Snapshot
    policy: Policy
    catalogue: Catalogue
    article_counters: ArticleCounters
    group_favourites: Numbers
    acts: Records  # those of the reader's that ranking learns from
    acted_on: Numbers  # the article of each of them
    act_counts: list[int]  # by event type
    reads: Numbers  # latest first
    read_times: Integers
    stage: Stage
    tastes: Tastes
    rules: tuple[Rule, ...]  # those of the policy's that act on this list
    opened: Numbers  # what the reader is done with by reading it, sponsored articles included
    disliked: Numbers
    updated: Numbers  # the live articles updated since the reader read them, the latest first
    eligibility: Eligibility
    sightings: Sightings = NO_SIGHTINGS  # only in a layout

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
        if len(acts) > RANKED_IMPRESSIONS or catalogue.has_sponsored:
            acts = _to_learn_from(acts, catalogue.sponsored)
        acted_on, counts, reads, read_times = _columns(acts, len(catalogue.published))
        act_counts, stage = counts.tolist(), Stage.NEW
        if len(reads):
            stage = Stage.BACK if query.time - read_times.item(0) > VISIT_GAP else Stage.READING
        opened, disliked, updated = reads, NO_NUMBERS, NO_NUMBERS
        if act_counts[EventType.DISLIKE] or catalogue.has_sponsored:
            opened = _articles_with(query.reader.acts, EventType.READ, catalogue)
            disliked = _disliked(query.reader.acts, catalogue)
        if len(catalogue.live) and len(reads):
            updated, opened = _updated(query.time, policy, catalogue, reads, read_times, opened)
        return cls(
            query=query,
            snapshot=snapshot,
            policy=policy,
            catalogue=catalogue,
            article_counters=snapshot.counters.by_article,
            group_favourites=group,
            acts=acts,
            acted_on=acted_on,
            act_counts=act_counts,
            reads=reads,
            read_times=read_times,
            stage=stage,
            tastes=Tastes(acts, acted_on, act_counts, catalogue, query.time),
            rules=rules,
            opened=opened,
            disliked=disliked,
            updated=updated,
            eligibility=Eligibility.of(
                query, catalogue, rules, languages_of(query, catalogue, reads)
            ),
        )

    def for_list(
        self, query: Query, rules: tuple[Rule, ...], any_language: bool = False
    ) -> "Context":
        """Returns the context of another list for the same reader at the same time."""
        languages = frozenset() if any_language else languages_of(query, self.catalogue, self.reads)
        eligibility = Eligibility.of(query, self.catalogue, rules, languages)
        return self._replace(query=query, rules=rules, eligibility=eligibility)

    @property
    def device(self) -> int:
        return context_code(self.query.device)

    @property
    def region(self) -> int:
        return context_code(self.query.region or self.query.reader.profile.region)

    def read_counts(self, crowd: Crowd, value: int = 0) -> ReadCounts:
        return self.snapshot.counters.recent_reads.read_counts(crowd, value, self.query.time)

    def rules_to(self, *actions: Action) -> list[Rule]:
        return [rule for rule in self.rules if rule.action in actions]

    def choices(self, level: str) -> list[Choice]:
        choices = self.query.reader.profile.choices
        return [choice for choice in choices if choice.level == level] if choices else []

    def turned(self, level: str, articles: Numbers) -> Mask:
        """Returns which articles have a category, publisher or author that is set to this level."""
        found = np.zeros(len(articles), bool)
        for facet, value, _ in self.choices(level):
            found |= self.catalogue.labelled(articles, facet, value)
        return found

    def times_seen(self, articles: Numbers) -> Floats:
        return self.sightings.of(self.catalogue.copy_set[articles])


def _articles_with(acts: Records, act: EventType, catalogue: Catalogue) -> Numbers:
    return catalogue.known(acts["article"][acts["type"] == act.value])


def _disliked(acts: Records, catalogue: Catalogue) -> Numbers:
    """Returns the articles that the reader has disliked, unless they have since taken that back."""
    if not (acts["type"] == EventType.UNDISLIKE.value).any():
        return _articles_with(acts, EventType.DISLIKE, catalogue)
    latest_first = acts[FAMILY[acts["type"]] == EventType.DISLIKE.value][::-1]
    _, latest = np.unique(latest_first["article"], return_index=True)
    return _articles_with(latest_first[latest], EventType.DISLIKE, catalogue)


def _updated(
    time: int,
    policy: Policy,
    catalogue: Catalogue,
    reads: Numbers,
    read_times: Integers,
    opened: Numbers,
) -> tuple[Numbers, Numbers]:
    """Returns the live articles that have news for a reader of theirs, and `opened` without them.

    An update is news for as long as an article can be hot.
    """
    updates = catalogue.updated[reads]
    is_news = (updates > time - policy.hot_window_hours * HOUR) & (updates <= time)
    if not is_news.any():
        return NO_NUMBERS, opened
    updated = np.setdiff1d(reads[is_news], reads[read_times >= updates])
    return updated[np.argsort(-catalogue.updated[updated])], opened[~among(opened, updated)]


@kernel()
def _to_learn_from(acts: Records, sponsored: Mask) -> Records:
    """Returns the acts without those on sponsored articles, and with only the last impressions."""
    kept, start, impressions = np.empty_like(acts), len(acts), 0
    for index in range(len(acts) - 1, -1, -1):
        article, is_impression = acts[index]["article"], acts[index]["type"] == _IMPRESSION
        if article < len(sponsored) and sponsored[article]:
            continue
        impressions += is_impression
        if not is_impression or impressions <= RANKED_IMPRESSIONS:
            start -= 1
            kept[start] = acts[index]
    return kept[start:]


@kernel()
def _columns(acts: Records, size: int) -> tuple[Numbers, Integers, Numbers, Integers]:
    """Returns each act's article, each type's count, and the reads' articles and times."""
    acted_on, counts = np.empty(len(acts), np.int32), np.zeros(len(FAMILY), np.int64)
    reads, times = np.empty(len(acts), np.int32), np.empty(len(acts), np.int64)
    for index in range(len(acts) - 1, -1, -1):
        act = acts[index]
        acted_on[index] = act["article"] * (act["article"] < size)
        if act["type"] == _READ:
            reads[counts[_READ]], times[counts[_READ]] = acted_on[index], act["time"]
        counts[act["type"]] += 1
    return acted_on, counts, reads[: counts[_READ]], times[: counts[_READ]]
