"""A simulated site whose articles' true appeal and readers' true tastes are known."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from newsrec.articles.fields import ARTICLES
from newsrec.files.columns import EVENTS
from newsrec.files.frames import schema_of
from newsrec.training.replay.dataset import Dataset, dataset_from_rows
from newsrec_core.arrays import Floats, Integers, Numbers
from newsrec_core.time import DAY, HOUR, SECOND

START = 20_000 * DAY
CATEGORIES = ("city", "sport", "money", "arts")
LOOKS = 1 / np.arange(1, 11)  # the chance of a look at each position; the product assumes otherwise

Row: TypeAlias = dict[str, Any]
Layout: TypeAlias = Callable[[int, int], Numbers]  # from a reader and a time to a page


@dataclass
class World:
    """The arrays are by article number, so their first cells belong to no article."""

    random: np.random.Generator
    days: float
    published: Integers
    appeal: Floats  # the chance that a reader with no taste opens it, having looked at it
    dwell: Floats  # seconds; 0 if the site doesn't report it
    likes: Floats  # the chance of a like after a read
    dislikes: Floats
    readers: int
    taste: float  # how many times likelier a reader is to open their favourite category
    half_life_hours: float

    @classmethod
    def of(
        cls,
        seed: int = 0,
        articles: int = 120,
        readers: int = 300,
        days: float = 3,
        taste: float = 6,
        half_life_hours: float = 24,
    ) -> "World":
        """Articles come evenly from a day before the start. If they never age, all come then."""
        random, size = np.random.default_rng(seed), articles + 1
        last = days * DAY if half_life_hours < np.inf else -HOUR
        published = START + np.linspace(-DAY, last, size).astype(np.int64)
        appeal = np.minimum(random.lognormal(np.log(0.15), 0.7, size), 0.9)
        reactions = np.zeros((3, size))
        return cls(random, days, published, appeal, *reactions, readers, taste, half_life_hours)

    def chances(self, reader: int, articles: Numbers, time: int) -> Floats:
        favourite = articles % len(CATEGORIES) == reader % len(CATEGORIES)
        taste = np.where(favourite, self.taste, 1) / (1 + (self.taste - 1) / len(CATEGORIES))
        freshness = 0.5 ** ((time - self.published[articles]) / (self.half_life_hours * HOUR))
        return np.minimum(self.appeal[articles] * taste * freshness, 1)

    def visits(self, count: int) -> Iterator[tuple[int, int]]:
        """Gives each visit's reader and time."""
        times = START + np.linspace(0, self.days * DAY, count, endpoint=False).astype(np.int64)
        readers = self.random.integers(self.readers, size=count)
        return zip(readers.tolist(), times.tolist(), strict=True)

    def at_random(self, reader: int, time: int) -> Numbers:
        """A layout: any ten of the newest forty."""
        newest = np.flatnonzero(self.published[1:] <= time)[-40:] + 1
        return self.random.permutation(newest)[: len(LOOKS)].astype(np.int32)

    def react(self, reader: int, page: Numbers, time: int) -> Iterator[Row]:
        opened = self.random.random(len(page)) < LOOKS[: len(page)] * self.chances(
            reader, page, time
        )
        for position, article in enumerate(page.tolist(), 1):
            row = {"reader_id": f"r{reader}", "article_id": id_of(article), "time": time}
            yield row | {"type": "impression", "position": position}
            if opened[position - 1]:
                row["time"] = time + position * SECOND
                yield row | {"type": "read", "dwell_seconds": self.dwell[article] or None}
                for kind, chance in (("like", self.likes), ("dislike", self.dislikes)):
                    if chance[article] and self.random.random() < chance[article]:
                        yield row | {"type": kind}

    def log(self, pages: int, layout: Layout | None = None) -> pl.DataFrame:
        """The events of so many pages. Nobody is shown again what they have read."""
        rows: list[Row] = []
        read = np.zeros((self.readers, len(self.appeal)), bool)
        for reader, time in self.visits(pages):
            page = (layout or self.at_random)(reader, time)
            rows += (events := list(self.react(reader, page[~read[reader, page]], time)))
            read[reader, [int(e["article_id"]) for e in events if e["type"] == "read"]] = True
        return pl.DataFrame(rows, schema_of(EVENTS)).sort("time", maintain_order=True)

    def articles(self) -> pl.DataFrame:
        rows = [
            {"id": id_of(n), "title": id_of(n), "published_at": time}
            | {"category": CATEGORIES[n % len(CATEGORIES)]}
            for n, time in enumerate(self.published[1:].tolist(), 1)
        ]
        return pl.DataFrame(rows, schema_of(ARTICLES))

    def dataset(self, log: pl.DataFrame) -> Dataset:
        return dataset_from_rows(self.articles(), log)


def id_of(article: int) -> str:
    """Ids sort as the numbers do, so a replay numbers the articles as the world does."""
    return f"{article:05}"
