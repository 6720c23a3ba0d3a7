"""Runs a rule on what the site holds now, a batch of readers at a time."""

from collections.abc import Iterator, Sequence

import polars as pl

from newsrec.base.config import config
from newsrec.base.parts import in_parts
from newsrec.offline.sql_rule import inputs
from newsrec.offline.sql_rule.inputs import ReaderTables
from newsrec.offline.sql_rule.rule import SqlRule
from newsrec.offline.sql_rule.scratch_database import ScratchDatabase, scratch_database
from newsrec.pages import readers
from newsrec.pages.batch_site import OfflineSite
from newsrec.storage import articles
from newsrec.storage.log import acts, exposures, relevances
from newsrec_core.event import EventType

READERS_AT_ONCE = 20_000
PICKS_AT_ONCE = 500_000


class RuleOnSite:
    """A rule, with the site's tables about articles, which every batch of readers shares."""

    def __init__(self, rule: SqlRule, site: OfflineSite, top: int) -> None:
        self._rule, self.site, self._top = rule, site, top
        catalogue, scores = site.snapshot.catalogue, articles.values_of("score")
        self._labels = inputs.labels_of(catalogue)
        self._articles = inputs.article_tables(
            catalogue, self._labels, site.showable, scores, site.snapshot.hot, site.time
        )

    def picks(self, database: ScratchDatabase, batch: list[str]) -> pl.DataFrame:
        given = inputs.reader_tables(_acts(batch), relevances.of_readers(batch), self._labels)
        chosen = _as_chosen(given, batch, self.site)
        found = database.run(self._rule, self._articles, chosen, self._top)
        return found.filter(pl.col("reader_id").is_in(batch))


def picks(
    rule: SqlRule, site: OfflineSite, reader_ids: Sequence[str], top: int
) -> Iterator[pl.DataFrame]:
    """Yields a frame of the rule's picks for each of the `batches`."""
    on_site = RuleOnSite(rule, site, top)
    with scratch_database(config().offline) as database:
        for batch in batches(reader_ids, top):
            yield on_site.picks(database, batch)


def batches(reader_ids: Sequence[str], top: int) -> list[list[str]]:
    """Splits readers into batches. There is one even for none, so that the rule is always tried."""
    return list(in_parts(reader_ids, batch_size(top))) or [[]]


def batch_size(top: int) -> int:
    return min(READERS_AT_ONCE, PICKS_AT_ONCE // top)


def _acts(reader_ids: Sequence[str]) -> pl.DataFrame:
    """Returns the readers' acts, with what they were served as impressions."""
    served = [
        (reader_id, article, EventType.IMPRESSION.value)
        for reader_id, servings in exposures.served_to(reader_ids, since=0).items()
        for article in servings["article"].tolist()
    ]
    return pl.concat([pl.DataFrame(served, acts.SCHEMA, orient="row"), acts.of_readers(reader_ids)])


def _as_chosen(given: ReaderTables, reader_ids: Sequence[str], site: OfflineSite) -> ReaderTables:
    """Removes what readers turned off. Authors have no relevance, so theirs are marked as seen."""
    off = [
        (reader_id, choice.facet, choice.value)
        for reader_id, choices in readers.choices_of(reader_ids).items()
        for choice in choices
        if choice.level == "off"
    ]
    keys = pl.DataFrame(off, dict.fromkeys(relevances.KEY, pl.String), orient="row")
    showable, labelled = site.showable, site.snapshot.catalogue.labelled
    muted = [
        (reader_id, article)
        for reader_id, _, author in keys.filter(kind="author").iter_rows()
        for article in showable[labelled(showable, "author", author)].tolist()
    ]
    seen = pl.concat([given.seen, pl.DataFrame(muted, given.seen.schema, orient="row")])
    return ReaderTables(given.relevances.join(keys, relevances.KEY, "anti"), seen.unique())
