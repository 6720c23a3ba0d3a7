"""Says which of a report's rows each article counts in, by what the article is now."""

from collections.abc import Callable, Collection, Mapping
from typing import Literal, TypeAlias, get_args

import polars as pl

from newsrec_core.article import Article
from newsrec_core.catalogue import Catalogue

Grouping: TypeAlias = Literal["edition", "category", "author", "article", "surface", "module"]
GROUPINGS: tuple[Grouping, ...] = get_args(Grouping)
PLACES = ("surface", "module")
LABELS: dict[str, Callable[[Article], tuple[str, ...]]] = {
    "edition": lambda article: article.editions,
    "category": lambda article: (article.category,) if article.category else (),
    "author": lambda article: article.authors,
    "kind": lambda article: (article.kind or "news",),
}
FILTERS = (*LABELS, *PLACES)


def matching(
    catalogue: Catalogue, numbers: pl.Series, editions: Collection[str], only: Mapping[str, str]
) -> list[int]:
    """Returns the known articles among these that are in the editions, and have `only`'s labels."""
    found = [each for each in map(catalogue.articles.get, numbers) if each]
    if editions:
        found = [each for each in found if each.belongs_to(editions)]
    for name in only.keys() & LABELS.keys():
        labels, wanted = LABELS[name], only[name].casefold()
        if name == "edition":
            found = [each for each in found if each.belongs_to([wanted])]
        else:
            found = [each for each in found if wanted in map(str.casefold, labels(each))]
    return [each.number for each in found]


def keys_of(
    catalogue: Catalogue, numbers: pl.Series, by: str, editions: Collection[str]
) -> pl.DataFrame:
    """Returns an `article` and a `key` for each row that it counts in. With no label, that is null.

    Labels match in any case, and are spelled as the latest article has them.
    """
    labels, articles = LABELS[by], catalogue.articles
    # Most articles share their labels with many others, so each set of them is handled once.
    sets: dict[tuple[str, ...], int] = {}
    numbers = numbers.sort(descending=True)
    codes = [
        sets.setdefault(labels(articles[number]) if number in articles else (), len(sets))
        for number in numbers
    ]
    spellings: dict[str, str] = {}
    keys = [
        (code, key)
        for names, code in sets.items()
        for key in {
            spellings.setdefault(name.casefold(), name)
            for name in names
            if by != "edition" or not editions or name.casefold() in editions
        }
    ]
    by_code = pl.DataFrame(keys, {"code": pl.Int64, "key": pl.String}, orient="row")
    coded = pl.DataFrame({"article": numbers, "code": pl.Series(codes, dtype=pl.Int64)})
    return coded.join(by_code, "code", "left").drop("code")
