"""The reader who asks, summed up once for every source."""

from dataclasses import dataclass, field
from functools import cached_property

from newsrec.experiments.lab import Lab
from newsrec.models import Follow, Suggestion, Unfollow
from newsrec.social import ties
from newsrec.social.graph import store
from newsrec_core.policy import Policy

FRIENDS = 1000  # the strongest ties, which speak for all
PROPOSED = 300  # by one source, at most


@dataclass(frozen=True)
class Asker:
    number: int  # 0 for a reader who isn't in the graph
    time: int
    policy: Policy
    groups: tuple[str, ...] = ()  # their interests, the strongest first, and their region
    without_night: bool = False  # nothing that it stored is read
    walks_all: bool = False  # of their two hops, and not just those that are new
    lab: Lab = field(default_factory=Lab)

    @cached_property
    def friends(self) -> dict[int, float]:
        """With the strength of each tie, the strongest first."""
        return ties.strongest(self.number, FRIENDS)

    @property
    def is_newcomer(self) -> bool:
        """They follow nobody, or so far only accounts that were suggested for being popular."""
        offered = Suggestion.objects.filter(reader=self.number, source="popular").values("other")
        return not Follow.objects.filter(reader=self.number).exclude(other__in=offered).exists()

    @cached_property
    def night(self) -> store.Mark | None:
        return None if self.without_night else store.mark("night")

    @cached_property
    def shortlisted_until(self) -> int:
        """The last follow that their two hops are known up to; 0 if their own have changed."""
        if self.night is None or self.walks_all:
            return 0
        begun = Follow.objects.filter(reader=self.number, id__gt=self.night.follows)
        ended = Unfollow.objects.filter(reader=self.number, id__gt=self.night.unfollows)
        return 0 if begun.exists() or ended.exists() else self.night.follows

    @cached_property
    def shortlist(self) -> list[int]:
        stored = store.TWO_HOPS.of([self.number]) if self.shortlisted_until else {}
        return stored.get(self.number, [])
