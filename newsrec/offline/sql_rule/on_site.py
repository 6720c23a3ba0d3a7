"""Runs a rule on what the site holds now, a batch of readers at a time."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from newsrec.base.config import config, policy
from newsrec.base.parts import in_parts
from newsrec.offline.sql_rule import inputs
from newsrec.offline.sql_rule.inputs import ReaderTables
from newsrec.offline.sql_rule.rule import SqlRule
from newsrec.offline.sql_rule.scratch_database import scratch_database
from newsrec.pages import audience, readers
from newsrec.pages.batch_site import OfflineSite
from newsrec.storage import articles, reader_lists
from newsrec.storage.log import acts, events, exposures, relevances
from newsrec_core.arrays import Records
from newsrec_core.event import EventType
from newsrec_core.time import DAY

READERS_AT_ONCE = 20_000
PICKS_AT_ONCE = 500_000


def store_lists(time: int) -> str:
    """Runs the site's rule for recent readers, and stores their lists."""
    rule, site = SqlRule.read(), OfflineSite.as_of(time)
    recent = events.readers_since(time - policy().remembered_days * DAY)
    reader_ids = audience.admitted(sorted({*recent, *relevances.readers()}))
    frames = picks(rule, site, reader_ids, config().offline.rule_top)
    count = site.swap_in(reader_lists.SQL_RULE, map(_by_reader, frames))
    return f"{count:,} of {len(reader_ids):,} readers have a list"


def picks(
    rule: SqlRule, site: OfflineSite, reader_ids: Sequence[str], top: int
) -> Iterator[pl.DataFrame]:
    """Yields a frame of the rule's picks for each of the `batches`."""
    catalogue = site.snapshot.catalogue
    labels = inputs.labels_of(catalogue)
    scores = articles.values_of("score")
    article_tables = inputs.article_tables(
        catalogue, labels, site.showable, scores, site.snapshot.hot, site.time
    )
    with scratch_database(config().offline) as database:
        for batch in batches(reader_ids, top):
            reader_tables = inputs.reader_tables(_acts(batch), relevances.of_readers(batch), labels)
            reader_tables = _as_chosen(reader_tables, batch, site)
            yield database.run(rule, article_tables, reader_tables, top).filter(
                pl.col("reader_id").is_in(batch)
            )


def batches(reader_ids: Sequence[str], top: int) -> list[list[str]]:
    """Splits readers into batches. There is one even for none, so that the rule is always tried."""
    return list(in_parts(reader_ids, min(READERS_AT_ONCE, PICKS_AT_ONCE // top))) or [[]]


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


def _by_reader(frame: pl.DataFrame) -> Iterator[tuple[str, Records]]:
    entries = frame.drop("reader_id").to_numpy(structured=True).astype(reader_lists.SQL_RULE.entry)
    runs = frame["reader_id"].rle().struct.unnest()
    lists = np.split(entries, runs["len"].cum_sum().to_list())
    return zip(runs["value"], lists, strict=False)
