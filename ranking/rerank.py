"""Rerankers: each takes articles in order, and returns them in a better one."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from newsrec_core.catalogue import Catalogue
from newsrec_core.context import Context

ENDORSED_SHARE = 0.3  # of a page, at most, that likes add to a category


def one_of_each(articles: Iterable[int], catalogue: Catalogue) -> Iterator[int]:
    """Only the first of each set of copies."""
    taken = set()
    for article in articles:
        if (copy_set := catalogue.copy_set.item(article)) not in taken:
            taken.add(copy_set)
            yield article


def seated(lineup: list[int], guests: Sequence[int], limit: int) -> list[int]:
    """Moves the guests up onto the page, evenly spaced. One that stands higher stays there."""
    lineup = list(lineup)
    for count, guest in enumerate(guests, 1):
        seat, place = count * limit // len(guests) - 1, lineup.index(guest)
        if place > seat:
            lineup.insert(seat, lineup.pop(place))
    return lineup


def endorsed_guests(context: Context, lineup: list[int]) -> list[int]:
    """What the page has of the categories that the reader just liked, and then some more."""
    limit, category = context.query.limit, context.catalogue.category.of
    more = max(1, round(limit * ENDORSED_SHARE))
    guests: list[int] = []
    for code, likes in context.endorsed.items():
        added = [article for article in lineup[limit:] if category[article] == code]
        added = added[: min(more, round(likes))]
        guests += [article for article in lineup[:limit] if category[article] == code] + added
        more -= len(added)
        if not more:
            break
    return guests


def spread(context: Context, lineup: list[int], held: Collection[int] = ()) -> list[int]:
    """Breaks up runs of one category or publisher on the page, where anything else is to be had.

    Every `held` article ends up on the page.
    """
    limit, run = context.query.limit, context.policy.longest_run
    codings = (context.catalogue.category.of, context.catalogue.publisher.of)
    waiting, owed = list(lineup), set(held)
    page: list[int] = []
    while waiting and len(page) < limit:
        choices = waiting
        if len(owed) >= limit - len(page):
            choices = [article for article in waiting if article in owed]
        for codes in codings if 0 < run <= len(page) else ():
            last = codes.item(page[-1])
            if last and all(codes.item(article) == last for article in page[-run:]):
                choices = [article for article in choices if codes.item(article) != last] or choices
        page.append(chosen := choices[0])
        waiting.remove(chosen)
        owed.discard(chosen)
    return page + waiting
