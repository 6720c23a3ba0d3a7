"""Runs ALS on the site's dwell times: each night for every visitor, and on demand for a few."""

from collections.abc import Sequence
from itertools import chain
from random import Random

import polars as pl

from newsrec.base.config import config
from newsrec.base.parts import in_parts
from newsrec.crowd import sponsored
from newsrec.offline.als import pages, store
from newsrec.offline.als.confidence import stays
from newsrec.offline.als.model import Model, Visitors, fit
from newsrec.offline.als.topics import topics_of
from newsrec.pages import audience
from newsrec.pages.batch_site import OfflineSite
from newsrec.storage import articles, reader_lists
from newsrec.storage.log import acts

# ALS learns from at most this many, to bound its memory. The others are folded in, in parts.
MOST_VISITORS = 1_000_000
FOLDED_AT_ONCE = 50_000


def train(time: int) -> str:
    """Trains a model, and stores it with each visitor's best unread pages."""
    site, settings = OfflineSite.as_of(time), config().offline
    sample, others = _sampled(audience.admitted(acts.readers(), settings.als_segment))
    sampled_stays = _stays_of(sample, for_crowd=True)
    catalogue = site.snapshot.catalogue
    urls = articles.values_of("url")
    known = {number: urls.get(number, "") for number in catalogue.articles}
    fitted = fit(sampled_stays, pages.chosen(known, sampled_stays, settings), settings)
    if fitted is None:
        store.clear()
        site.swap_in(reader_lists.ALS, [])
        return "Nobody has read a page that ALS may use"
    model, visitors = fitted
    # A visitor's own list follows all of their stays, also those that the model didn't learn from.
    discounted = acts.discounted_readers().intersection(sample)
    parts = in_parts([*others, *sorted(discounted)], FOLDED_AT_ONCE)
    folded = (model.fold_in(_stays_of(part)) for part in parts)
    everyone = chain([visitors.without(discounted)], folded)
    lists = (model.lists(each, site.showable, settings.als_top) for each in everyone)
    count = site.swap_in(reader_lists.ALS, chain.from_iterable(lists))
    store.save(model, topics_of(model, catalogue))
    pages_known, factors = model.factors.shape
    return f"{count:,} visitors have a list, from {pages_known:,} pages and {factors} factors"


def folded_in(model: Model, reader_ids: Sequence[str]) -> Visitors:
    """Folds in those of the readers who have read a page that the model knows."""
    return model.fold_in(_stays_of(audience.admitted(reader_ids, config().offline.als_segment)))


def _sampled(reader_ids: list[str]) -> tuple[list[str], list[str]]:
    """Splits readers into a random sample of at most `MOST_VISITORS`, and the others."""
    shuffled = Random(0).sample(reader_ids, len(reader_ids))
    return sorted(shuffled[:MOST_VISITORS]), sorted(shuffled[MOST_VISITORS:])


def _stays_of(reader_ids: Sequence[str], *, for_crowd: bool = False) -> pl.DataFrame:
    seconds = config().offline.last_hit_seconds
    parts = in_parts(reader_ids) if reader_ids else [[]]
    each = (stays(acts.reads_and_dislikes(part, for_crowd=for_crowd), seconds) for part in parts)
    return sponsored.left_out_of(pl.concat(each))
