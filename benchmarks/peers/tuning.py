"""Chooses a peer's settings on clicks from before the queries' days."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from benchmarks.peers.log import Log, Query
from benchmarks.peers.slates import FALLBACK_CHOICES, slates
from newsrec.base.errors import UserError
from newsrec_core.arrays import Integers
from newsrec_core.time import DAY, HOUR

MOST_CLICKS = 3000

Settings = dict[str, float]
# The values to try for each setting. The search starts from the first of each.
Choices = Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Clicks:
    queries: list[Query]
    articles: list[list[int]]  # what was read in answer to each query


def earlier_clicks(log: Log, first: Query, hours: int) -> Clicks:
    """Returns a sample of the clicks in the hours before the first query's day, in UTC.

    If that query has candidates, so has each click: the impressions of its `request_id`.
    """
    end = first.time // DAY * DAY
    events = log.events.filter(pl.col("time").is_between(end - hours * HOUR, end, closed="left"))
    article, kind = pl.col("article_id"), pl.col("type")
    if first.candidates is None:
        rows = events.filter(kind == "read").with_columns(
            candidates=None, read=pl.concat_list(article)
        )
    else:
        pages = events.drop_nulls("request_id").group_by("request_id", maintain_order=True)
        rows = pages.agg(
            pl.col("reader_id", "time").first(),
            candidates=article.filter(kind == "impression"),
            read=article.filter(kind == "read"),
        ).filter(pl.col("candidates").list.len() > 1, pl.col("read").list.len() > 0)
    if rows.is_empty():
        raise UserError(
            f"The {hours} hours before the first query's day have no clicks to choose settings "
            "on. If queries have candidates, a click needs impressions with its request_id."
        )
    rows = rows.gather_every(-(-len(rows) // MOST_CLICKS))
    return Clicks(log.queries(rows), [[log.number_of[id] for id in ids] for ids in rows["read"]])


def tuned(
    log: Log, clicks: Clicks, scores: Callable[..., Iterable[np.ndarray]], choices: Choices
) -> tuple[Settings, Settings]:
    """Returns the best settings of the peer, and then of its fallback."""
    scored = lru_cache(2)(lambda **settings: list(scores(log, clicks.queries, **settings)))

    def measured(settings: Settings, fallback: Settings) -> float:
        quality = _quality(clicks, slates(log, clicks.queries, scored(**settings), **fallback))
        print(f"{quality:.4f} {settings | fallback}", flush=True)
        return quality

    best = _search(lambda settings: measured(settings, _first(FALLBACK_CHOICES)), choices)
    return best, _search(lambda fallback: measured(best, fallback), FALLBACK_CHOICES)


def _search(measured: Callable[[Settings], float], choices: Choices) -> Settings:
    """Returns the best settings that are found by trying each one's values in turn."""
    best = _first(choices)
    highest = measured(best)
    for name, values in choices.items():
        for value in values[1:]:
            if (quality := measured(best | {name: value})) > highest:
                best, highest = best | {name: value}, quality
    return best


def _first(choices: Choices) -> Settings:
    return {name: values[0] for name, values in choices.items()}


def _quality(clicks: Clicks, answers: Iterable[Integers]) -> float:
    """Returns the clicks' mean reciprocal rank, or their mean AUC if they have candidates."""
    values = []
    for query, read, slate in zip(clicks.queries, clicks.articles, answers, strict=True):
        hit = np.isin(slate, read)
        if query.candidates is None:
            values.append(hit.any() / (1 + hit.argmax()) if len(hit) else 0)
        else:
            values.append(hit.cumsum()[~hit].sum() / max(1, hit.sum() * (~hit).sum()))
    return float(np.mean(values))
