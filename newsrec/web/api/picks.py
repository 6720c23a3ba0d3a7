"""A reader's picks as the API gives them: each a card, with why it is there."""

from collections.abc import Mapping

import orjson

from newsrec.articles.cards import Card
from newsrec.articles.wording import translated
from newsrec.pages.site_cache import SiteCache
from newsrec_core.circle import Circle
from newsrec_core.slate import Slate

NAMED = 10  # of the friends who liked an article


def items_of(
    slate: Slate,
    cards: Mapping[int, Card],
    circle: Circle,
    language: str,
    site_cache: SiteCache,
    first_position: int | None = None,
) -> list[orjson.Fragment]:
    """Returns the slate's items. With `first_position`, each has its position too."""
    articles, items = site_cache.snapshot.catalogue.articles, []
    for place, (article, reason, _, _) in enumerate(slate.picks):
        more: dict[str, object] = {
            "reason": translated(reason, language).about(articles[article]),
            "source": reason.source,
            "context": circle.friends.get(article, ())[:NAMED],
        }
        if first_position:
            more["position"] = first_position + place
        items.append(cards[article].json(more))
    return items
