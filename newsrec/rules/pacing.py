"""Counts each must-know story's reach, exactly but keeping no reader's id, and sets its price.

A reader is active once they have had a page within the rule, and reached once they have also been
served one of its articles in a feed, or have seen or read it anywhere. A layout's serving reaches
nobody, as most of a layout is never in view. For each reader in a new batch of the log, their own
rows say how they stood before it and how they stand after it.
"""

import polars as pl

from coldstart.groups import groups_of
from newsrec.base.config import policy
from newsrec.models import Pacing
from newsrec.pages import readers
from newsrec.storage import articles, exposure_queue
from newsrec.storage.log import events, stretches
from newsrec.storage.signal_feed import LogMark
from newsrec_core.rule import Rule
from newsrec_core.time import DAY, NEVER, SECOND
from ranking.pacing import Reach, price

LAST_PAGES_WITHIN = 5 * SECOND  # of the deadline, by when they have all reached the log
PAGES_AT_ONCE = 5000
EVENTS_AT_ONCE = 50_000


def pace(time: int) -> str:
    running = list(Pacing.objects.filter(finished=False, since__lte=time).select_related("rule"))
    if running:
        exposure_queue.drain()
    for pacing in running:
        _pace(pacing, time)
    return f"Must-know stories paced: {len(running)}"


def _pace(pacing: Pacing, time: int) -> None:
    rule, goal = pacing.rule.for_engine(), pacing.rule.reach or 1
    reach, mark, behind = _count_next_batch(pacing, rule)
    time_left = max(0, rule.ends_at - time) / max(1, rule.ends_at - pacing.since)
    # An editor's change may have started the count again meanwhile.
    Pacing.objects.filter(pk=pacing.pk, since=pacing.since, exposures=pacing.exposures).update(
        **reach._asdict(),
        **mark._asdict(),
        price=price(reach, Reach(pacing.active, pacing.reached), goal, time_left),
        finished=time >= rule.ends_at + LAST_PAGES_WITHIN and not behind,
    )


def _count_next_batch(pacing: Pacing, rule: Rule) -> tuple[Reach, LogMark, bool]:
    """Returns the reach after the log's next batch, where that ends, and whether there is more."""
    after = LogMark(pacing.events, pacing.exposures)
    acts = events.after(after.events, EVENTS_AT_ONCE)
    pages = stretches.pages_after(after.exposures, PAGES_AT_ONCE)
    until = stretches.end_of(acts, pages, after)
    pieces, published_at = _pieces(rule)
    on_story = acts.filter(pl.col("article").is_in(pieces), pl.col("time") < rule.ends_at)
    reader_ids = {*pages["reader_id"], *on_story["reader_id"]}

    remembered = pacing.since - policy().remembered_days * DAY
    theirs = stretches.pages_of(reader_ids, min(pacing.since, max(published_at, remembered)))
    theirs = theirs.filter(pl.col("time") < rule.ends_at)
    active = _first_pages(_within(theirs.filter(pl.col("time") >= pacing.since), rule))
    in_feeds = stretches.servings_in(theirs.filter(pl.col("module").is_null()))
    served = _first_pages(in_feeds.filter(pl.col("article").is_in(pieces)))
    met = stretches.first_met(reader_ids, pieces, rule.ends_at)

    def reach_at(mark: LogMark) -> Reach:
        here = _by(active, mark.exposures)
        return Reach(len(here), len(here & (_by(served, mark.exposures) | _by(met, mark.events))))

    was, now = reach_at(after), reach_at(until)
    reach = Reach(
        pacing.active + now.active - was.active, pacing.reached + now.reached - was.reached
    )
    has_more = pages["sequence"].n_unique() == PAGES_AT_ONCE or len(acts) == EVENTS_AT_ONCE
    return reach, until, has_more


def _pieces(rule: Rule) -> tuple[list[int], int]:
    """Returns the numbers of a rule's articles and copies, and when the first was published."""
    found = articles.with_copies(rule.articles)
    first_published_at = min((each.published_at for each in found), default=NEVER)
    return [each.number for each in found], first_published_at


def _within(pages: pl.DataFrame, rule: Rule) -> pl.DataFrame:
    pages = _in_editions(pages, rule) if rule.editions else pages
    known = readers.for_scopes(pages["reader_id"].unique().to_list(), [rule.scope])

    def is_within(reader_id: str, region: str | None, name: str, *place: str | None) -> bool:
        reader = known[reader_id]
        groups, region = groups_of(reader.profile, policy()), region or reader.profile.region
        return reader.fits(rule.scope) and rule.scope.includes(groups, region, name, *place)

    rows = pages.select("reader_id", "region", "list", "surface", "module").iter_rows()
    return pages.filter(pl.Series([is_within(*row) for row in rows], dtype=pl.Boolean))


def _in_editions(pages: pl.DataFrame, rule: Rule) -> pl.DataFrame:
    """Leaves out other editions' pages. The log doesn't say whose a page was; its articles do."""
    found = articles.by_number(stretches.servings_in(pages)["article"].unique())
    named = [each for each in map(articles.facts, found) if each.editions]
    ours = [each.number for each in named if each.belongs_to(rule.editions)]

    def has_any(numbers: list[int]) -> pl.Expr:
        return pl.col("article").list.eval(pl.element().is_in(numbers)).list.any()

    return pages.filter(has_any(ours) | ~has_any([each.number for each in named]))


def _first_pages(pages: pl.DataFrame) -> dict[str, int]:
    return dict(pages.group_by("reader_id").agg(pl.min("sequence")).iter_rows())


def _by(firsts: dict[str, int], sequence: int) -> set[str]:
    return {reader_id for reader_id, first in firsts.items() if first <= sequence}
