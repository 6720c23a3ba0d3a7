"""Looks up what the SQL rule or ALS suggests for a reader. Nothing is recorded."""

import numpy as np

from newsrec import engine
from newsrec.pages import readers
from newsrec.pages.site_cache import SiteCache
from newsrec.storage import reader_lists
from newsrec_core.arrays import Records
from newsrec_core.catalogue import Catalogue, codes_of
from newsrec_core.context import Context
from newsrec_core.query import Query
from ranking import filters
from ranking.rerank import one_of_each

DEPTH = 500  # of a list that is made on the spot, before it is filtered


def by_rule(query: Query, site_cache: SiteCache) -> Records:
    context = _context(query, site_cache)
    return _showable(context, reader_lists.SQL_RULE.load([query.reader.id])[0])


def by_als(query: Query, site_cache: SiteCache) -> Records:
    """Returns a reader's nightly ALS list, or folds them in if too little of it is left."""
    context = _context(query, site_cache)
    stored = _showable(context, reader_lists.ALS.load([query.reader.id])[0])
    if len(stored) == query.limit:
        return stored
    # Imported here, since ALS is slow to load and many sites never ask for it.
    from newsrec.offline.als import on_site, store

    if trained := store.latest():
        model, _ = trained
        visitors = on_site.folded_in(model, [query.reader.id])
        allowed = filters.keep(context, context.catalogue.known(model.articles), engine.FILTERS)
        for [(_, entries)] in model.lists(visitors, allowed, DEPTH):
            return _showable(context, entries)
    return stored


def topics(reader_id: str) -> list[tuple[str, str, float]]:
    """Returns the kind, value and score of a reader's ALS topics, less those they turned off."""
    from newsrec.offline.als import on_site, store

    if (trained := store.latest()) is None:
        return []
    model, known = trained
    choices = readers.choices_of([reader_id]).get(reader_id, ())
    return [
        (kind, value, score)
        for vector in on_site.folded_in(model, [reader_id]).vectors
        for kind, value, score in known.for_visitor(vector)
        if (kind, value.casefold(), "off") not in choices
    ]


def in_editions(
    found: list[tuple[str, str, float]], editions: frozenset[str], catalogue: Catalogue
) -> list[tuple[str, str, float]]:
    """Returns those of the topics that some article of these editions is about."""
    theirs = catalogue.having("edition", editions)
    codes = np.unique(np.hstack((catalogue.tags[theirs], catalogue.keywords[theirs])))
    covered = np.isin(list(codes_of(value for _, value, _ in found)), codes)
    return [
        (kind, value, score)
        for (kind, value, score), is_covered in zip(found, covered, strict=True)
        if is_covered or theirs[catalogue.by_label("category", value.casefold()).articles].any()
    ]


def _context(query: Query, site_cache: SiteCache) -> Context:
    given = site_cache.treatment(query.reader.id)
    return engine.context_for(query, given.snapshot, given.policy)


def _showable(context: Context, entries: Records) -> Records:
    articles = context.catalogue.known(np.ascontiguousarray(entries["article"]))
    kept = one_of_each(filters.keep(context, articles, engine.FILTERS), context.catalogue)
    return entries[np.isin(articles, kept)][: context.query.limit]
