"""The demo's simulated readers: some regulars, and any number who come once."""

from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

Row = dict[str, Any]

REGULARS = 400
SUBSCRIBED = 0.25  # of the regulars, from before the demo's history begins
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

# Each multiplies a reader's taste for a section.
GROUP_PULL = 2.5
FAVOURITE_PULL = 6.0


@dataclass(frozen=True)
class SimulatedReader:
    id: str
    age: int | None
    gender: str | None
    region: str
    device: str
    favourites: tuple[str, ...]
    taste: dict[str, float]  # by section, with a mean of 1
    activity: float
    has_long_paid: bool  # if they are a regular
    is_regular: bool


def profiles() -> list[Row]:
    """Returns each regular's profile as a row to import. Tastes are for the recommender to find."""
    return [
        {"id": reader.id, "age": reader.age, "gender": reader.gender, "region": reader.region}
        | {"subscriber": reader.has_long_paid or None}
        for reader in regulars()
    ]


@cache
def regulars() -> tuple[SimulatedReader, ...]:
    return tuple(
        named(f"simulated-{number:03}", is_regular=True) for number in range(1, REGULARS + 1)
    )


def named(reader_id: str, *, is_regular: bool = False) -> SimulatedReader:
    """Returns the reader with this id, who is the same every time."""
    random = Random(reader_id)
    age = random.randint(16, 22) if random.random() < 0.45 else random.randint(23, 78)
    gender = random.choice(("female", "male"))
    leaning = GROUP_SECTIONS[gender, age < 23]
    favourites = (random.choice(leaning), random.choice(SECTIONS))
    pulls = {
        section: (GROUP_PULL if section in leaning else 1)
        * (FAVOURITE_PULL if section in favourites else 1)
        * random.lognormvariate(0, 0.7)
        for section in SECTIONS
    }
    mean = sum(pulls.values()) / len(pulls)
    return SimulatedReader(
        id=reader_id,
        age=age if random.random() < 0.9 else None,
        gender=gender if random.random() < 0.9 else None,
        region=random.choice(REGIONS),
        device=random.choices(("mobile", "desktop", "tablet"), weights=(6, 3, 1))[0],
        favourites=favourites,
        taste={section: pull / mean for section, pull in pulls.items()},
        activity=random.lognormvariate(0, 0.5),
        has_long_paid=random.random() < SUBSCRIBED,
        is_regular=is_regular,
    )
