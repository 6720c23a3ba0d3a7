"""The record of one served page. Nothing in it could be worked out afterwards."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

# An article's number, its source, its version, and its chance of being on the page. If its card had
# a headline test's variant, its name and the test's id follow; read them by `variant_in`.
Item: TypeAlias = tuple[int, str, int, float] | tuple[int, str, int, float, str, int]
# A layout's module: its name, its list, its surface, how many of the items are its own, and whether
# it chose among an editor's own candidates. It is stored as a JSON array; read it by `lists_on`.
LoggedModule: TypeAlias = tuple[str, str, str | None, int, bool]

LAYOUT = "layout"


class ServedList(NamedTuple):
    """One list on a page: a layout's module, or the whole of any other page."""

    module: str | None
    name: str
    surface: str | None
    is_editors: bool
    first: int  # its first item's position on the page
    items: Sequence[Item]


class Exposure(NamedTuple):
    request_id: str
    reader_id: str
    time: int
    page: str  # the name of its list, or LAYOUT
    surface: str | None
    device: str | None
    region: str | None
    restarted: bool
    policy: str  # the settings' version, a slash, and the model's; 0 is the weighted score
    arms: dict[str, str]  # by experiment
    items: list[Item]  # in order of position, which in a layout counts on through the modules
    modules: list[LoggedModule] | None = None  # only a layout has them, and it uses no article up
    by_token: bool = False  # a reader asked for it, so it proves as little as any browser's page

    @property
    def lists(self) -> Iterator[ServedList]:
        return lists_on(self.page, self.surface, self.items, self.modules)


def variant_in(item: Item) -> tuple[str, int] | None:
    """Returns the name of the variant that an item was served with, and its test's id."""
    return (item[4], item[5]) if len(item) == 6 else None


def lists_on(
    page: str, surface: str | None, items: Sequence[Item], modules: Sequence[LoggedModule] | None
) -> Iterator[ServedList]:
    """Yields the lists on a page, given those fields of its exposure. An empty one counts."""
    if modules is None:
        yield ServedList(None, page, surface, False, 1, items)
    start = 0
    for module, name, own_surface, count, is_editors in modules or ():
        own = items[start : start + count]
        yield ServedList(module, name, own_surface, is_editors, start + 1, own)
        start += count
