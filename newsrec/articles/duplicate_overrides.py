"""Lets an editor override which articles are copies of one another, or belong to one story.

Overrides are kept beside what the analysis found, and win over it, so no later one undoes them.
An article's own `story` wins over both, so regrouping edits that field too, and holds it.
"""

from collections.abc import Mapping
from typing import Literal, TypeAlias

import numpy as np

from newsrec.articles import editing, editions
from newsrec.audit.entries import Actor, Kind
from newsrec.storage import articles
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue

Grouping: TypeAlias = Literal["copy_of", "story"]

_NAMES = {"copy_of": "copies", "story": "story"}


def grouped_with(article: Article, grouping: Grouping, catalogue: Catalogue) -> list[int]:
    """Returns the numbers of the other articles in this one's set of copies, or in its story."""
    return _others_in(_set_of(article, grouping), article, grouping, catalogue)


def join(
    actor: Actor, article: Article, other: Article, grouping: Grouping, catalogue: Catalogue
) -> None:
    """Puts an article in the other's set of copies, or in its story."""
    _require_own(actor, article)
    if not editions.may_see(actor.editions, other.editions):
        raise editions.OthersArticle
    name = _set_of(other, grouping)
    _override(grouping, {article.number: name} | ({other.number: name} if name > 0 else {}))
    if grouping == "story":
        _set_own_story(actor, article, _own_story(other))
    joined = [other.number, *grouped_with(other, grouping, catalogue)]
    _record(actor, article, grouping, catalogue, joined)


def separate(actor: Actor, article: Article, grouping: Grouping, catalogue: Catalogue) -> None:
    """Takes an article out of its set. A set that had its number takes its lowest member's."""
    _require_own(actor, article)
    others = _others_in(article.number, article, grouping, catalogue)
    names = {article.number: article.number} | dict.fromkeys(others, min(others, default=0))
    if grouping == "story":
        _set_own_story(actor, article, None)
        if article.story > 0:  # fixing the rest too keeps the analysis from merging them again
            names = dict.fromkeys(grouped_with(article, "story", catalogue), article.story) | names
    _override(grouping, names)
    _record(actor, article, grouping, catalogue, [])


def _require_own(actor: Actor, article: Article) -> None:
    if document := articles.get(article.id):
        editions.require_own(actor.editions, document)


def _own_story(article: Article) -> str | None:
    return (articles.get(article.id) or {}).get("story")


def _set_own_story(actor: Actor, article: Article, story: str | None) -> None:
    if story != _own_story(article):
        editing.change_all(actor, [article.id], {"story": story})


def _set_of(article: Article, grouping: Grouping) -> int:
    return getattr(article, grouping) or article.number


def _others_in(name: int, article: Article, grouping: Grouping, catalogue: Catalogue) -> list[int]:
    sets = catalogue.copy_set if grouping == "copy_of" else catalogue.story
    return [number for number in np.flatnonzero(sets == name).tolist() if number != article.number]


def _override(grouping: Grouping, sets: Mapping[int, int]) -> None:
    articles.derive({number: {f"fixed_{grouping}": name} for number, name in sets.items()})


def _record(
    actor: Actor, article: Article, grouping: Grouping, catalogue: Catalogue, after: list[int]
) -> None:
    def named(numbers: list[int]) -> dict[str, list[str]]:
        others = (catalogue.articles.get(number) for number in numbers if number != article.number)
        seen = (each for each in others if each and editions.may_see(actor.editions, each.editions))
        return {_NAMES[grouping]: sorted(each.id for each in seen)}

    before = grouped_with(article, grouping, catalogue)
    actor.did("regrouped", Kind.ARTICLE, article.id, named(before), named(after))
