"""Scores the candidates of several of one reader's lists in one go."""

from collections.abc import Sequence
from dataclasses import replace

from newsrec.engine.scoring import pooled, ranked, recalled
from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.slate import Candidates, Trace
from ranking import filters, steering
from ranking.filters import Filter


def scored_together(
    shared: Context, contexts: Sequence[Context], allowed: Sequence[Filter]
) -> list[Trace]:
    """Returns each list's own candidates, which have passed the filters, scored before any rule."""
    lists, slots = recalled(shared), sum(context.query.limit for context in contexts)
    keys = list(map(_what_it_admits, contexts))
    alike = dict(zip(keys, contexts, strict=True))
    pools = [pooled(c, _lists_of(c, shared, lists), allowed, slots)[0] for c in alike.values()]
    everyone, columns = Candidates.joined(pools)
    whole = Trace(lists, [], everyone, *ranked(shared, everyone))
    traces = dict(zip(alike, map(whole.part, columns) if columns else [whole], strict=True))
    return [traces[key] for key in keys]


def still_open(context: Context, trace: Trace, elsewhere: Sequence[Filter]) -> Trace:
    """Returns the candidates that no other list has taken, scored after this one's rules."""
    own = trace
    if elsewhere:
        kept, _ = filters.sift(context, trace.candidates.articles, elsewhere)
        own = trace.part(kept.nonzero()[0])
    if not context.rules:
        return own
    return replace(own, scores=steering.rescored(context, own.candidates.articles, own.scores))


def _lists_of(context: Context, shared: Context, lists: list[Numbers]) -> list[Numbers]:
    is_alike = context.eligibility.matching is shared.eligibility.matching
    return lists if is_alike else recalled(context, lists)


def _what_it_admits(context: Context) -> object:
    query = context.query
    options = query.not_tags, query.paywalled, query.max_age, query.exclude, query.among
    return *query.labels.items(), *options, *map(id, context.rules)
