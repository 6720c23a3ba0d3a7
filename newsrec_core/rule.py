"""An editor's rule, as the engine takes it."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, TypeAlias

from newsrec_core.article import Article, Label
from newsrec_core.time import NEVER

Action: TypeAlias = Literal["pin", "must_know", "boost", "bury", "exclude"]
ListName: TypeAlias = Literal["recommended", "hot", "latest", "related", "section", "search"]

ANY_PRICE = 1.0


@dataclass(frozen=True, slots=True)
class Scope:
    """The readers and lists that a rule is for, in lower case. An empty part fits all."""

    groups: tuple[str, ...] = ()
    regions: tuple[str, ...] = ()
    lists: tuple[ListName, ...] = ()
    surfaces: tuple[str, ...] = ()
    modules: tuple[str, ...] = ()
    # `includes` leaves these two to `Reader.fits`.
    segments: tuple[str, ...] = ()
    subscriber: bool | None = None  # only subscribers, or only the others

    def includes(
        self,
        groups: Collection[str],
        region: str | None,
        list_name: str,
        surface: str | None,
        module: str | None = None,
    ) -> bool:
        place = (surface or "").casefold()
        return (
            (not self.groups or any(group in self.groups for group in groups))
            and (not self.regions or (region or "").casefold() in self.regions)
            and (not self.lists or list_name in self.lists)
            and (not self.surfaces or place in self.surfaces or family_of(place) in self.surfaces)
            and (not self.modules or (module or "").casefold() in self.modules)
        )


@dataclass(frozen=True, slots=True)
class Rule:
    """An editor's rule over the articles that it names, and all that have one of its labels."""

    name: str
    action: Action
    articles: tuple[str, ...] = ()  # ids
    labels: tuple[Label, ...] = ()
    scope: Scope = field(default_factory=Scope)
    starts_at: int = -NEVER
    ends_at: int = NEVER
    position: int = 1  # where a pin stands; the lowest that a must-know story does
    factor: float = 1  # what a boost or a burial multiplies by; 0 sends to the very end
    # The share of a page's expected clicks that a must-know story may cost just now. Pacing moves
    # it every few seconds, so it is no part of the policy's version.
    price: float = field(default=ANY_PRICE, repr=False)
    # Casefolded. It acts only on these editions' articles, and never on another edition's pages.
    editions: tuple[str, ...] = ()
    spares_shared: bool = field(default=False, repr=False)  # articles that other editions have too
    access: str = ""  # it acts only on articles that are `free`, or behind the `paywall`

    def is_live_at(self, time: int) -> bool:
        return self.starts_at <= time < self.ends_at

    def reaches(self, editions: Collection[str]) -> bool:
        """Returns whether it acts on a page of these editions. None stands for all."""
        return not self.editions or not editions or any(e in editions for e in self.editions)

    def on_pages_of(self, editions: Collection[str]) -> "Rule":
        """Returns the rule for a page that it reaches. One that others share, it rules less of."""
        is_its_own = editions and all(each in self.editions for each in editions)
        return self if is_its_own or not self.editions else _sparing_shared(self)

    def is_about(self, article: Article) -> bool:
        if self.access not in ("", article.access):
            return False
        is_named = article.id in self.articles or any(
            id in self.articles for id in article.former_ids
        )
        is_covered = is_named or not set(self.labels).isdisjoint(article.labels())
        if self.spares_shared:
            editions = {each.casefold() for each in article.editions}
            return is_covered and bool(editions) and editions.issubset(self.editions)
        return is_covered and article.belongs_to(self.editions)


@lru_cache(maxsize=1024)
def _sparing_shared(rule: Rule) -> Rule:
    return replace(rule, spares_shared=True)


def family_of(surface: str) -> str:
    """Returns a surface's prefix, since a rule for `widget` is for `widget:sidebar` too."""
    return surface.partition(":")[0]
