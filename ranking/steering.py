"""Applies editors' pins, must-know stories, boosts and burials. A filter applies exclusions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from newsrec_core.arrays import Floats, Numbers, among, numbers
from newsrec_core.article_counters import BAND
from newsrec_core.context import Context
from newsrec_core.rule import ANY_PRICE, Rule
from newsrec_core.slate import Candidates, Pick, Reason, Removal
from ranking.filters import Filter, buried, matching, sift
from ranking.marks import marked

PIN = Reason("pin", "Editor's pick")
MUST_KNOW = Reason("must_know", "Our editors think you should know this")
RESERVED_REASONS = (PIN, MUST_KNOW)
LEFT_OVER = Reason("newest", "Among the latest")
BOOSTED_PER_LABEL = 40  # a label's newest articles, ranked even if no source recalls them


class ReservedSlot(NamedTuple):
    position: int
    pick: Pick


def rescored(context: Context, articles: Numbers, scores: Floats) -> Floats:
    """Returns the log scores after boosts and burials. `filters.buried` handles a factor of 0.

    An article that a boost names starts from the page's last place at the least. Else one that
    nobody has read yet would need a strength that no editor could guess.
    """
    rules, catalogue = context.rules_to("boost", "bury"), context.catalogue
    if not rules or not len(articles):
        return scores
    named = [catalogue.named_by(rule) for rule in rules if rule.action == "boost"]
    last_place = np.sort(scores)[-context.query.limit :][0]
    lifted = among(articles, np.sort(np.concatenate([numbers(), *named])))
    scores = np.where(lifted, np.maximum(scores, last_place), scores)
    for rule in rules:
        scores[catalogue.covered_by(rule, articles)] += np.log(rule.factor or 1)
    return scores


def unburied(context: Context, allowed: Sequence[Filter]) -> Sequence[Filter]:
    return (*allowed, buried) if context.rules else allowed


def reweighed(context: Context, articles: Numbers, weights: Floats | None = None) -> Numbers:
    """Sorts articles by weight after boosts and burials. The default weight is 1 / place."""
    if not context.rules:
        return articles
    if weights is None:
        weights = 1 / np.arange(1, len(articles) + 1)
    scores = rescored(context, context.catalogue.known(articles), np.log(weights))
    return articles[np.argsort(-scores, kind="stable")]


def hottest(context: Context, allowed: Sequence[Filter]) -> Numbers:
    """Returns the hot list, steered. A boosted article with no hot value starts from the lowest."""
    hot = context.snapshot.hot
    if not (rules := context.rules_to("boost", "bury")):
        return hot.articles
    boosts = [rule for rule in rules if rule.action == "boost"]
    articles = np.concatenate((hot.articles, numbers(_promoted(context, boosts, allowed))))
    return reweighed(
        context, articles, np.maximum(hot.values_of(articles), hot.values.min(initial=1))
    )


def with_promoted(
    context: Context, candidates: Candidates, allowed: Sequence[Filter]
) -> Candidates:
    """Adds boosted and must-know articles to the candidates, since both need a score."""
    return candidates.with_more(_promoted(context, context.rules_to("boost", "must_know"), allowed))


def steered(
    context: Context,
    picks: Sequence[Pick],
    allowed: Sequence[Filter],
    spare: Numbers,
    scores: Mapping[int, float] | None = None,
) -> tuple[Pick, ...]:
    """Returns the page with its pins and must-know stories, filled up with buried `spare` ones.

    Everything that this adds has passed `allowed`, so a rule breaks none of a page's promises.
    """
    page, limit = list(picks), context.query.limit
    if len(page) < limit and context.rules_to("bury"):
        last = (Pick(article, LEFT_OVER) for article in _passing(context, spare, allowed))
        page = list(islice(_without_copies(context, chain(page, last)), limit))
    reserved_slots = [*_pins(context, page, allowed), *_must_knows(context, page, allowed, scores)]
    return _placed(context, page, reserved_slots) if reserved_slots else tuple(page)


def arranged(context: Context, articles: Numbers, reason: Reason) -> Iterator[Pick]:
    """Yields a list that rules may reorder but not add to, such as a section or search results."""
    first: Sequence[Pick] = ()
    if context.rules:
        members, articles = np.sort(articles), reweighed(context, articles)
        articles = articles[np.argsort(~sift(context, articles, [buried])[0], kind="stable")]

        def unlisted(context: Context, others: Numbers) -> Iterator[Removal]:
            yield Removal("not on this list", ~among(others, members))

        page = [Pick(article, reason) for article in articles[: context.query.limit].tolist()]
        if reserved_slots := list(_pins(context, page, [unlisted])):
            first = marked(context, _placed(context, page, reserved_slots))
    yield from first
    placed = {pick.article for pick in first}
    yield from (Pick(article, reason) for article in map(int, articles) if article not in placed)


def cost(context: Context, page: Sequence[Pick], reserved: ReservedSlot) -> float:
    """Returns the share of the page's expected clicks that the slot costs. Scores are logs."""

    def clicks(picks: Sequence[Pick]) -> float:
        rates = context.snapshot.click_rates[BAND[1 : len(picks) + 1]]
        return float(rates @ np.exp([pick.score - top for pick in picks]))

    top = max(pick.score for pick in (*page, reserved.pick))
    return 1 - clicks(_placed(context, page, [reserved])) / clicks(page) if page else 0


def _promoted(context: Context, rules: Sequence[Rule], allowed: Sequence[Filter]) -> Iterator[int]:
    """Returns the rules' articles that pass, filtered in one call since each call is costly."""
    parts = [numbers()]
    for rule in rules:
        parts += (
            context.catalogue.named_by(rule),
            *(s[:BOOSTED_PER_LABEL] for s in _label_lists(context, rule)),
        )
    return _passing(context, np.concatenate(parts), allowed)


def _pins(
    context: Context, page: Sequence[Pick], allowed: Sequence[Filter]
) -> Iterator[ReservedSlot]:
    """Yields the pins' slots. A label gets one: for its best on the page, or else its newest."""
    catalogue, limit = context.catalogue, context.query.limit
    score_of = {pick.article: pick.score for pick in page}
    for rule in context.rules_to("pin"):
        pinned = list(islice(_passing(context, catalogue.named_by(rule), allowed), limit))
        if rule.labels:
            shown = numbers(pick.article for pick in page)
            newest = (_passing(context, each, allowed) for each in _label_lists(context, rule))
            best = chain(shown[catalogue.covered_by(rule, shown)].tolist(), *newest)
            pinned += islice((article for article in best if article not in pinned), 1)
        yield from (
            ReservedSlot(rule.position, Pick(article, PIN, score_of.get(article, 0)))
            for article in pinned
        )


def _must_knows(
    context: Context,
    page: Sequence[Pick],
    allowed: Sequence[Filter],
    scores: Mapping[int, float] | None,
) -> Iterator[ReservedSlot]:
    """Yields the must-know slots within their price; without scores, those at any price only."""
    if not context.query.reader.id or not context.rules_to("must_know"):
        return
    copy_set, places = context.catalogue.copy_set, [pick.article for pick in page]
    reader = context.query.reader
    met = context.catalogue.known(
        np.concatenate((reader.served["article"], reader.acts["article"]))
    )
    lowest = min((pick.score for pick in page), default=0)
    for rule in context.rules_to("must_know"):
        pieces = context.catalogue.named_by(rule)
        if np.isin(copy_set[pieces], copy_set[met]).any():
            continue
        possible = list(_passing(context, pieces, allowed))
        if not possible:
            continue
        article = next((each for each in places if each in possible), possible[0])
        place = places.index(article) + 1 if article in places else rule.position
        pick = Pick(article, MUST_KNOW, (scores or {}).get(article, lowest))
        reserved = ReservedSlot(min(place, rule.position), pick)
        # One that is on the page can't be served again, so this is its only chance to be seen.
        sure = article in places or rule.price >= ANY_PRICE
        if sure or (scores is not None and cost(context, page, reserved) <= rule.price):
            yield reserved


def _placed(
    context: Context, page: Sequence[Pick], reserved: Sequence[ReservedSlot]
) -> tuple[Pick, ...]:
    """Places the reserved slots. Of two at one position, the later goes below, or else above."""
    limit, position_of = context.query.limit, {s.pick: s.position for s in reserved[::-1]}
    slots: list[Pick | None] = [None] * limit
    for pick in islice(_without_copies(context, chain((s.pick for s in reserved), page)), limit):
        wanted = min(position_of.get(pick, 1), limit) - 1
        nearest = chain(range(wanted, limit), reversed(range(wanted)))
        slots[next(slot for slot in nearest if slots[slot] is None)] = pick
    return tuple(filter(None, slots))


def _without_copies(context: Context, picks: Iterable[Pick]) -> Iterator[Pick]:
    taken = set()
    for pick in picks:
        if (copy_set := context.catalogue.copy_set[pick.article]) not in taken:
            taken.add(copy_set)
            yield pick


def _passing(context: Context, articles: Numbers, allowed: Sequence[Filter]) -> Iterator[int]:
    return chain.from_iterable(part.tolist() for part in matching(context, articles, allowed))


def _label_lists(context: Context, rule: Rule) -> Iterator[Numbers]:
    query, catalogue = context.query, context.catalogue
    lists = (catalogue.by_label(*label).as_of(query.time, query.max_age) for label in rule.labels)
    return (catalogue.open_to(rule, articles) for articles in lists)
