"""The record of one served page. Nothing in it could be worked out afterwards."""

from typing import NamedTuple, TypeAlias

# An article's number, its source, its version, and its chance of being on the page.
Item: TypeAlias = tuple[int, str, int, float]
# A layout's module: its name, its list, its surface, and how many of the items are its own.
Filled: TypeAlias = tuple[str, str, str | None, int]

LAYOUT = "layout"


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
    modules: list[Filled] | None = None  # only a layout has them, and it uses no article up
