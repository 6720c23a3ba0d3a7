"""A simulated graph, and a temporary home to put it in."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import django
import numpy as np

from newsrec.base.config import config, override
from newsrec_core.arrays import Integers

COMMUNITY = 100
STAR = 1


def follows_among(accounts: int, count: int, seed: int = 0) -> Integers:
    """Returns follows as ascending keys. Half of the accounts follow the star.

    Of the other follows, 60% stay in a community of a hundred, whose members' numbers are
    scattered, and the rest go anywhere, with a chance that falls as 1 / sqrt(rank).
    """
    random = np.random.default_rng(seed)
    number_of = np.random.default_rng(0).permutation(accounts) + 1
    stars = (np.arange(2, accounts + 1, 2) << 32 | STAR)[: count // 2 if seed == 0 else 0]
    drawn = round(count * 1.15)
    reader = random.integers(accounts, size=drawn)
    near = reader - reader % COMMUNITY + random.integers(COMMUNITY, size=drawn)
    far = (accounts * random.random(drawn) ** 2).astype(np.int64)
    other = np.where(random.random(drawn) < 0.6, near, far)
    keys = np.sort((number_of[reader] << 32 | number_of[other])[reader != other])
    keys = keys[(np.diff(keys, prepend=0) > 0) & (keys % 2**32 != STAR)]
    return np.sort(np.concatenate((stars, random.permutation(keys)[: count - len(stars)])))


@contextmanager
def temporary_home() -> Iterator[Path]:
    """Makes a home with its stores running, and sets Django up on it."""
    with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as home:
        override({"home": home})
        os.environ["DJANGO_SETTINGS_MODULE"] = "newsrec.settings"
        django.setup()
        from newsrec.ops.runtime import installation

        with installation.opened(config()):
            yield Path(home)


def store(home: Path, accounts: int, follows: Integers) -> None:
    """Writes the follows of readers r1, r2 and so on to the tables, as an import is far slower."""
    followers = np.bincount(follows % 2**32, minlength=accounts + 1).tolist()
    own = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND name LIKE 'follow_by_%'"
    with closing(sqlite3.connect(home / "django.sqlite3")) as database:
        with database:
            indexes = database.execute(own).fetchall()
            for name, _ in indexes:
                database.execute(f"DROP INDEX {name}")
            database.executemany(
                "INSERT INTO newsrec_socialaccount (number, id, followers) VALUES (?, ?, ?)",
                ((number, f"r{number}", followers[number]) for number in range(1, accounts + 1)),
            )
            for part in np.array_split(follows, 100):
                database.execute(
                    """INSERT INTO newsrec_follow (reader_id, other_id, since)
                    SELECT value >> 32, value & 0xFFFFFFFF, 1 FROM json_each(?)""",
                    [str(part.tolist())],
                )
            for _, definition in indexes:
                database.execute(definition)
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
