"""The headings of a table that a click sorts."""

from typing import NamedTuple


class Heading(NamedTuple):
    title: str
    order: str  # that a click on it asks for
    sorted: str | None  # as `aria-sort` says it, if the table is in its order
    is_figure: bool


def heading(title: str, first: str, current: str, *, is_figure: bool) -> Heading:
    """Returns a heading whose first click asks for the order `first`, and its next the reverse."""
    name = first.lstrip("-")
    now = {name: "ascending", f"-{name}": "descending"}.get(current)
    order = {"ascending": f"-{name}", "descending": name, None: first}[now]
    return Heading(title, order, now, is_figure)
