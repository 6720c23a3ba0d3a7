"""A reader's request for accounts to follow, with what every source needs to know of them."""

from dataclasses import dataclass, field
from functools import cached_property

from newsrec.models import Follow, Suggestion, Unfollow
from newsrec.policy.registry import ExperimentRegistry
from newsrec.social import ties
from newsrec.who_to_follow.graph import store
from newsrec_core.policy import Policy

FRIENDS = 1000  # only this many of a reader's strongest ties are used
PROPOSED = 300  # the most accounts that one source proposes


@dataclass(frozen=True)
class SuggestionQuery:
    number: int  # 0 for a reader who isn't in the graph
    time: int
    policy: Policy
    groups: tuple[str, ...] = ()  # their interests, the strongest first, and their region
    without_night: bool = False  # read nothing that the nightly run stored
    walks_all: bool = False  # walk all their two hops, not only those since the nightly run
    registry: ExperimentRegistry = field(default_factory=ExperimentRegistry)

    @cached_property
    def friends(self) -> dict[int, float]:
        """The strength of the tie to each followed account, keyed by number, strongest first."""
        return ties.strongest(self.number, FRIENDS)

    @property
    def is_newcomer(self) -> bool:
        """Whether the reader follows nobody, or only accounts suggested for being popular."""
        offered = Suggestion.objects.filter(reader=self.number, source="popular").values("other")
        return not Follow.objects.filter(reader=self.number).exclude(other__in=offered).exists()

    @cached_property
    def night(self) -> store.GraphPosition | None:
        return None if self.without_night else store.mark("night")

    @cached_property
    def shortlisted_until(self) -> int:
        """The id of the last follow that the shortlist covers; 0 if the reader's own changed."""
        if self.night is None or self.walks_all:
            return 0
        begun = Follow.objects.filter(reader=self.number, id__gt=self.night.follows)
        ended = Unfollow.objects.filter(reader=self.number, id__gt=self.night.unfollows)
        return 0 if begun.exists() or ended.exists() else self.night.follows

    @cached_property
    def shortlist(self) -> list[int]:
        stored = store.TWO_HOPS.of([self.number]) if self.shortlisted_until else {}
        return stored.get(self.number, [])
