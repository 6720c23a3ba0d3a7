"""An editor's corrections to which articles are copies of one another, or pieces of one story.

They are kept beside what the analysis found, and win over it, so no later analysis undoes them.
"""

from collections.abc import Mapping
from typing import Literal, TypeAlias

import numpy as np

from newsrec.actions.audit import Actor, Kind
from newsrec.storage import articles
from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue

Bond: TypeAlias = Literal["copy_of", "story"]

_NAMES = {"copy_of": "copies", "story": "story"}


def kin(article: Article, bond: Bond, catalogue: Catalogue) -> list[int]:
    """The other articles of its set of copies, or of its story."""
    return _others_in(_set_of(article, bond), article, bond, catalogue)


def join(actor: Actor, article: Article, other: Article, bond: Bond, catalogue: Catalogue) -> None:
    """Put the article in the other's set."""
    name = _set_of(other, bond)
    _fix(bond, {article.number: name, other.number: name})
    _record(actor, article, bond, catalogue, [other.number, *kin(other, bond, catalogue)])


def part(actor: Actor, article: Article, bond: Bond, catalogue: Catalogue) -> None:
    """Take the article out of its set. One that was named after it takes another name."""
    others = _others_in(article.number, article, bond, catalogue)
    _fix(bond, {article.number: article.number} | dict.fromkeys(others, min(others, default=0)))
    _record(actor, article, bond, catalogue, [])


def _set_of(article: Article, bond: Bond) -> int:
    return getattr(article, bond) or article.number


def _others_in(name: int, article: Article, bond: Bond, catalogue: Catalogue) -> list[int]:
    sets = catalogue.copy_set if bond == "copy_of" else catalogue.story
    return [number for number in np.flatnonzero(sets == name).tolist() if number != article.number]


def _fix(bond: Bond, sets: Mapping[int, int]) -> None:
    articles.derive({number: {f"fixed_{bond}": name} for number, name in sets.items()})


def _record(
    actor: Actor, article: Article, bond: Bond, catalogue: Catalogue, after: list[int]
) -> None:
    def named(numbers: list[int]) -> dict[str, list[str]]:
        others = (catalogue.articles.get(number) for number in numbers if number != article.number)
        return {_NAMES[bond]: sorted(other.id for other in others if other)}

    before = kin(article, bond, catalogue)
    actor.did("regrouped", Kind.ARTICLE, article.id, named(before), named(after))
