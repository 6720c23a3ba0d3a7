"""Chooses the pages that ALS may learn from and recommend."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from urllib.parse import unquote, urlsplit

import polars as pl

from newsrec.base.offline_settings import OfflineSettings
from newsrec_core.arrays import Numbers, numbers


def chosen(urls: Mapping[int, str], stays: pl.DataFrame, settings: OfflineSettings) -> Numbers:
    """Returns the articles that ALS may use. `urls` has every article, with "" if it has none."""
    fitting = [number for number, url in urls.items() if _fits(url, settings)]
    visitors = stays.filter(pl.col("article").is_in(fitting)).group_by("article").len()
    most_first = visitors.sort("len", "article", descending=[True, False])["article"]
    return numbers(sorted(most_first[settings.als_skipped_popular :]))


def _fits(url: str, settings: OfflineSettings) -> bool:
    path = unquote(urlsplit(url).path).casefold()

    def matches(patterns: Iterable[str]) -> bool:
        spellings = path, path.rstrip("/")
        return any(fnmatchcase(each, p.casefold()) for p in patterns for each in spellings)

    return matches(settings.als_pages) and not matches(settings.als_skipped_pages)
