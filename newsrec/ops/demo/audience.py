"""The demo's simulated readers, and what they do on its site."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from newsrec_core.time import HOUR

Row = dict[str, Any]

READER_COUNT = 400
REGIONS = ("Old Quay", "Northbank", "Lantern Hill", "Saltings", "Sellow Vale", "Ennet Island")

# By gender and whether under 23. The pairings are arbitrary: they only have to differ, so that
# each cold-start group has favourites of its own.
GROUP_SECTIONS = {
    ("female", True): ("Science", "Sport"),
    ("male", True): ("Culture", "Environment"),
    ("female", False): ("Business", "City"),
    ("male", False): ("Food", "Health"),
}
SECTIONS = tuple(section for pair in GROUP_SECTIONS.values() for section in pair)

# Each multiplies the odds that an article is the next one read.
GROUP_PULL = 2.5
FAVOURITE_PULL = 6.0
STORY_PULL = 1.5
SAME_STORY_PULL = 20.0

# The chance of each after a read: (in one of the reader's favourite sections, elsewhere).
REACTIONS = {"like": (0.26, 0.10), "collect": (0.09, 0.03), "share": (0.05, 0.02)}
DISLIKE_CHANCE = 0.015

MAX_READS = 5
MAX_DWELL_SECONDS = 120
PAUSE_MS = 5_000
LONGEST_VISIT_MS = MAX_READS * (MAX_DWELL_SECONDS * 1000 + PAUSE_MS)
SLOT_MS = 600_000


@dataclass(frozen=True)
class _Reader:
    id: str
    age: int | None
    gender: str | None
    region: str
    device: str
    favourites: tuple[str, ...]
    taste: dict[str, float]
    activity: float


def readers() -> list[Row]:
    """Returns every reader's profile as a row to import. Tastes are for the recommender to find."""
    return [
        {"id": reader.id, "age": reader.age, "gender": reader.gender, "region": reader.region}
        for reader in _population()
    ]


def events(articles: list[Row], start: int, end: int, visits_per_hour: float = 35) -> list[Row]:
    """Returns the events from `start` up to but not including `end` (epoch ms), in order.

    Visits are seeded by the fixed slot of time in which they begin. So a visit carries on from
    one call to the next, and many short intervals give exactly the events of one long one.
    """
    slots = range((start - LONGEST_VISIT_MS) // SLOT_MS, end // SLOT_MS + 1)
    rows = [
        {"id": f"simulated-{slot}-{number}", **event}
        for slot in slots
        for number, event in enumerate(_slot_events(articles, slot, visits_per_hour))
        if start <= event["time"] < end
    ]
    return sorted(rows, key=lambda row: row["time"])


@cache
def _population() -> tuple[_Reader, ...]:
    return tuple(_reader(f"simulated-{number:03}") for number in range(1, READER_COUNT + 1))


def _reader(reader_id: str) -> _Reader:
    random = Random(reader_id)
    age = random.randint(16, 22) if random.random() < 0.45 else random.randint(23, 78)
    gender = random.choice(("female", "male"))
    leaning = GROUP_SECTIONS[gender, age < 23]
    favourites = (random.choice(leaning), random.choice(SECTIONS))
    return _Reader(
        id=reader_id,
        age=age if random.random() < 0.9 else None,
        gender=gender if random.random() < 0.9 else None,
        region=random.choice(REGIONS),
        device=random.choices(("mobile", "desktop", "tablet"), weights=(6, 3, 1))[0],
        favourites=favourites,
        taste={
            section: (GROUP_PULL if section in leaning else 1)
            * (FAVOURITE_PULL if section in favourites else 1)
            * random.lognormvariate(0, 0.7)
            for section in SECTIONS
        },
        activity=random.lognormvariate(0, 0.5),
    )


def _slot_events(articles: list[Row], slot: int, visits_per_hour: float) -> Iterator[Row]:
    random = Random(slot)
    activity = [reader.activity for reader in _population()]
    per_ms = visits_per_hour / HOUR
    time = slot * SLOT_MS
    while (time := time + math.ceil(random.expovariate(per_ms))) < (slot + 1) * SLOT_MS:
        [reader] = random.choices(_population(), activity)
        yield from _visit(reader, articles, time, random)


def _visit(reader: _Reader, articles: list[Row], time: int, random: Random) -> Iterator[Row]:
    unread = [article for article in articles if article["published_at"] <= time]
    odds = [_odds(reader, article, time) for article in unread]
    for _ in range(min(random.randint(1, MAX_READS), len(unread))):
        [chosen] = random.choices(range(len(unread)), odds)
        article = unread.pop(chosen)
        del odds[chosen]

        dwell = round(random.triangular(5, MAX_DWELL_SECONDS, 30))
        yield _event(reader, article, "read", time) | {"dwell_seconds": dwell}
        time += dwell * 1000
        for reaction in _reactions(reader, article, random):
            yield _event(reader, article, reaction, time)
        time += PAUSE_MS

        if story := article.get("tags"):
            for index, other in enumerate(unread):
                if other.get("tags") == story:
                    odds[index] *= SAME_STORY_PULL


def _odds(reader: _Reader, article: Row, time: int) -> float:
    hours: float = (time - article["published_at"]) / HOUR
    # A power law never reaches zero, so a demo left running for weeks still has readers.
    freshness = 1 / (1 + hours / 6) ** 2
    story = STORY_PULL if article.get("tags") else 1
    return reader.taste.get(article["category"], 1) * _appeal(article["id"]) * freshness * story


@cache
def _appeal(article_id: str) -> float:
    return Random(article_id).lognormvariate(0, 0.5)


def _reactions(reader: _Reader, article: Row, random: Random) -> list[str]:
    favourite = article["category"] in reader.favourites
    if not favourite and random.random() < DISLIKE_CHANCE:
        return ["dislike"]
    return [
        reaction
        for reaction, (in_favourite, elsewhere) in REACTIONS.items()
        if random.random() < (in_favourite if favourite else elsewhere)
    ]


def _event(reader: _Reader, article: Row, event_type: str, time: int) -> Row:
    return {
        "reader_id": reader.id,
        "article_id": article["id"],
        "type": event_type,
        "time": time,
        "device": reader.device,
        "region": reader.region,
    }
