"""The settings that decide what is on a page."""

from dataclasses import dataclass
from typing import Annotated

from newsrec_core.setting import Setting


@dataclass(frozen=True)
class Policy:
    """A frozen value, so that trying other settings is only passing another policy."""

    hot_like_weight: Annotated[float, Setting("A like's part in the hot value.", low=0)] = 0.6
    group_age_boundaries: Annotated[
        tuple[int, ...], Setting("The ages at which a new group starts.", low=1, high=150)
    ] = (23,)
