"""A dataset, held in memory: a site's articles, and its events in order of time."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from exposure.funnel_steps import Paywall
from exposure.history import Histories
from exposure.signals import event_signals
from newsrec.crowd import sponsored
from newsrec.pages import module_places
from newsrec.storage.articles import facts
from newsrec.storage.log.event_rows import TYPE_NUMBERS, as_events, identified
from newsrec.text.arrivals import analysed_on_arrival
from newsrec.training.replay.friendships import Friendships, Span
from newsrec_core.arrays import Integers, Mask, Records
from newsrec_core.catalogue import Catalogue
from newsrec_core.event import Events, EventType
from newsrec_core.reader import Profile

UNDATED = 0  # when an article with no time was published, so that it is there for every query


@dataclass(frozen=True)
class Dataset:
    catalogue: Catalogue
    events: Events
    signals: Records  # one for each event
    acts: list[Records]  # by reader, as `events` numbers them
    reader_numbers: dict[str, int]
    times: Integers  # of the events, ascending
    places: pl.DataFrame  # each event's device and region
    # For each event, a number for the served module that it came from, or 0 if from no layout.
    modules: Integers
    in_other_list: Mask  # it came from a module that the engine didn't rank, or an editor's list
    friendships: Friendships = field(default_factory=Friendships)
    # By reader: the publisher's last word on whether they subscribe, and nothing else.
    profiles: Mapping[str, Profile] = field(default_factory=dict)

    @classmethod
    def of(cls, catalogue: Catalogue, rows: pl.DataFrame) -> "Dataset":
        """Builds a dataset from rows of the log. Each is taken to have arrived as it happened.

        Events on sponsored articles are left out. The rows may have `module_places.FOUND` too.
        """
        adverts = np.flatnonzero(catalogue.sponsored).astype(np.int32)
        # A subscription stays whatever it names, as it makes its reader a subscriber.
        stays = pl.col("article").is_in(adverts.tolist()) & (
            pl.col("type") == EventType.SUBSCRIBE.value
        )
        rows = rows.with_columns(article=pl.when(stays).then(0).otherwise("article"))
        rows = sponsored.left_out_of(rows, adverts)
        rows = rows.sort("time", maintain_order=True)
        events = as_events(rows.with_columns(sequence=pl.int_range(1, pl.len() + 1)))
        histories = Histories.of(events.acts, events.reader)
        articles, category = catalogue.known(events.acts["article"]), catalogue.category
        weights = np.broadcast_to(events.weight, len(articles))
        paywall = Paywall(
            locks=lambda numbers: catalogue.paywalled[catalogue.known(numbers)],
            weights=lambda sequences: weights[sequences - 1],
        )
        updated = catalogue.updated[articles]
        signals = event_signals(events, histories, updated=updated, paywall=paywall)
        signals["category"] = category.hashes[category.of[articles]]
        modules, is_ranked, places = (
            rows[name].fill_null(strategy="zero").to_numpy() if name in rows else 0
            for name in module_places.FOUND
        )
        modules = modules * (signals["position"] > 0)
        signals["position"] = np.where(modules, places, signals["position"])
        return cls(
            catalogue=catalogue,
            events=events,
            signals=signals,
            acts=histories.split(len(events.readers)),
            reader_numbers={reader_id: number for number, reader_id in enumerate(events.readers)},
            times=events.acts["time"].copy(),
            places=rows.select(pl.col("device", "region").cast(pl.Categorical)),
            modules=modules,
            in_other_list=(modules > 0) & np.logical_not(is_ranked),
        )

    def with_follows(self, spans: Iterable[Span]) -> "Dataset":
        acts = {reader_id: self.acts[number] for reader_id, number in self.reader_numbers.items()}
        return replace(self, friendships=Friendships(spans, acts))


def dataset_from_rows(articles: pl.DataFrame, events: pl.DataFrame) -> Dataset:
    """Builds a dataset from two files' rows."""
    articles = articles.unique("id", keep="last").sort("id")
    return Dataset.of(_catalogue(articles), as_logged(events, articles["id"]))


def as_logged(events: pl.DataFrame, article_ids: pl.Series) -> pl.DataFrame:
    """Returns a file's events as the log's rows. One with no time means now, and is left out."""
    events = identified(events.drop_nulls("time")).sort("time", maintain_order=True)
    # Files that were joined may use one id twice. Only a repeat of the whole event is dropped.
    facts = ("id", "reader_id", "article_id", "type", "time", "dwell_seconds")
    events = events.unique(facts, keep="first", maintain_order=True)
    # An id that only events know is numbered at first mention, so later ones change no number.
    ids = pl.concat([article_ids, events["article_id"].drop_nulls()]).unique(maintain_order=True)
    place = pl.col("article_id").cast(pl.Enum(ids)).to_physical()
    return events.with_columns(
        article=(place.cast(pl.Int32) + 1).fill_null(0),
        type=pl.col("type").replace_strict(TYPE_NUMBERS, return_dtype=pl.Int16),
    )


def _catalogue(articles: pl.DataFrame) -> Catalogue:
    """Returns the articles as a catalogue, in which each may be shown until it was withdrawn.

    A file doesn't say when one was retracted, so that is never shown.
    """
    retracted_at = pl.when(pl.col("retraction").is_not_null()).then(UNDATED)
    documents = articles.with_columns(
        _id="id",
        number=pl.int_range(1, pl.len() + 1),
        published_at=pl.col("published_at").fill_null(UNDATED),
        expires_at=pl.min_horizontal("expires_at", "withdrawn_at", retracted_at),
    ).drop("withdrawn_at")
    given = (
        {k: v for k, v in row.items() if v is not None} for row in documents.iter_rows(named=True)
    )
    return Catalogue().with_articles([facts(each) for each in analysed_on_arrival(given)])
