"""Keeps the nightly graph as files in the home, memory-mapped so that a merge reads little."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np

from newsrec.base.config import config
from newsrec.who_to_follow.graph.rows import Adjacency
from newsrec.who_to_follow.graph.store import FORMAT, GraphPosition
from newsrec.who_to_follow.graph.triangles import Triangles

_ARRAYS = ("following_starts", "following", "followers_starts", "followers", "counts")


def save(triangles: Triangles, night: GraphPosition) -> None:
    """Saves the graph in place of any earlier one. Its folder gets its name once it is whole."""
    draft = _folder(night).with_name("draft")
    shutil.rmtree(draft.parent, ignore_errors=True)
    draft.parent.mkdir(mode=0o700)
    draft.mkdir()
    arrays: tuple[Any, ...] = (*triangles.following, *triangles.followers, triangles.counts)
    for name, array in zip(_ARRAYS, arrays, strict=True):
        np.save(draft / name, array)
    draft.rename(_folder(night))


def load(night: GraphPosition) -> Triangles | None:
    """Returns the graph that was saved at this position, or None if this home lacks it."""
    try:
        # Copy-on-write, since to Numba a read-only array is another type to compile for.
        *rows, counts = (np.asarray(np.load(_folder(night) / f"{n}.npy", "c")) for n in _ARRAYS)
    except (OSError, ValueError, EOFError):
        return None
    return Triangles(Adjacency(*rows[:2]), Adjacency(*rows[2:]), counts)


def _folder(night: GraphPosition) -> Path:
    return config().home / "graph" / f"{FORMAT}-{night.follows}-{night.unfollows}"
