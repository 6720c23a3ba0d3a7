"""The annotation of a setting, as in `size: Annotated[int, Setting("Why.", low=1)] = 10`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Setting:
    """A setting's line in the reference page, and the range of values that it takes."""

    doc: str
    low: float | None = None
    high: float | None = None
