"""The places on the demo's imagined site where simulated readers get pages."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from newsrec.articles.cards import Card
from newsrec.engine import Module
from newsrec.ops.demo.population import SimulatedReader
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue
from newsrec_core.slate import Pick

HELD_BACK = "hot list"  # the holdback's arm


class Place(NamedTuple):
    surface: str
    modules: tuple[Module, ...]

    def modules_in(self, arms: Mapping[str, str]) -> list[Module]:
        """Returns a reader's modules. One who is held back gets the hot list for personal picks."""
        is_held = HELD_BACK in arms.values()
        return [
            replace(each, list_name="hot") if is_held and each.list_name == "recommended" else each
            for each in self.modules
        ]


class ShownPage(NamedTuple):
    request_id: str
    cards: list[tuple[Article, str]]  # each with the headline that this reader got, from the top

    @classmethod
    def of(
        cls, request_id: str, picks: Iterable[Pick], cards: Mapping[int, Card], catalogue: Catalogue
    ) -> "ShownPage":
        articles = (catalogue.articles[pick.article] for pick in picks)
        return cls(request_id, [(each, cards[each.number].fields()["title"]) for each in articles])


# Serves a reader a place's page at a time. Under an article, it is given that article too.
Server: TypeAlias = Callable[[SimulatedReader, Place, int, Article | None], ShownPage]

HOME_PAGE = Place(
    "web",
    (
        Module("top", "recommended", {"limit": 3}),
        Module("latest", "latest", {"limit": 2}),
        Module("most-read", "hot", {"limit": 2}),
    ),
)
PHONE_APP = Place("phone-app", (Module("for-you", "recommended", {"limit": 5}),))
UNDER_AN_ARTICLE = Place("widget:article", (Module("read-next", "related", {"limit": 2}),))
