"""Works out relevances for readers who have none imported."""

import polars as pl

from newsrec_core.event import EventType

VIEW, REACTION, SHARE, DISLIKE = 1, 2, 3, -3  # points
KEYWORDS = 5  # of a reader, each from at least two articles


def computed(acts: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """Returns each reader's relevances, from `acts` in order of time.

    One is a label's points over the best of its kind, less up to half for a low click rate.
    """
    points, rate = pl.col("points"), pl.col("rate")
    by_label = (
        _by_article(acts)
        .join(labels.lazy(), "article")
        .group_by("reader_id", "kind", "value")
        .agg(points.sum(), reads=pl.sum("read"), rate=pl.mean("read"))
        .filter(points > 0, (pl.col("kind") != "keyword") | (pl.col("reads") > 1))
    )
    peers = ("reader_id", "kind")
    click_rate = (rate / rate.max().over(peers)).fill_nan(1)
    relevance = points / points.max().over(peers) * (1 + click_rate) / 2
    return (
        by_label.select(*peers, "value", relevance=relevance)
        .sort("relevance", "value", descending=[True, False])
        .filter((pl.col("kind") != "keyword") | (pl.int_range(pl.len()).over(peers) < KEYWORDS))
        .collect()
    )


def _by_article(acts: pl.DataFrame) -> pl.LazyFrame:
    def did(act: EventType) -> pl.Expr:
        return (pl.col("type") == act.value).any()

    def stands(act: EventType, undoing: EventType) -> pl.Expr:
        def latest(kind: EventType) -> pl.Expr:
            return (pl.col("order") * (pl.col("type") == kind.value)).max()

        return latest(act) > latest(undoing)

    reacted = stands(EventType.LIKE, EventType.UNLIKE) | stands(
        EventType.COLLECT, EventType.UNCOLLECT
    )
    weighed = {VIEW: did(EventType.READ), REACTION: reacted, SHARE: did(EventType.SHARE)}
    weighed[DISLIKE] = did(EventType.DISLIKE)
    points = sum(done.cast(pl.Int32) * weight for weight, done in weighed.items())
    # An article that was only paid for, say, was never shown, and mustn't lower a click rate.
    acts = acts.filter(pl.col("type") <= EventType.DISLIKE.value)
    ordered = acts.lazy().with_row_index("order", offset=1)
    return ordered.group_by("reader_id", "article").agg(points=points, read=did(EventType.READ))
