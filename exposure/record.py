"""The record of one served page. Nothing in it could be worked out afterwards."""

from typing import NamedTuple, TypeAlias

# An article's number, its source, its version, and its chance of being on the page.
Item: TypeAlias = tuple[int, str, int, float]


class Exposure(NamedTuple):
    request_id: str
    reader_id: str
    time: int
    page: str  # "recommended" or "hot"
    surface: str | None
    device: str | None
    region: str | None
    restarted: bool
    policy: str  # the settings' version, a slash, and the model's; 0 is the weighted score
    arms: dict[str, str]  # by experiment
    items: list[Item]  # in order of position
