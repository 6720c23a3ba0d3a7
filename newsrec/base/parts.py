"""Cuts a long list into parts that one statement or command can take."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def in_parts(items: Iterable[Item], size: int = 5000) -> Iterator[list[Item]]:
    """Yields the items in lists of `size`, by default few enough for one `IN (...)`."""
    remaining = iter(items)
    while part := list(islice(remaining, size)):
        yield part
