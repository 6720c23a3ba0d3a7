"""The settings of the SQL rule, of ALS and of e-mail highlights."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Interval


@dataclass(frozen=True)
class OfflineSettings:
    rule_file: str = ""
    """Your own SQL rule's path, relative to the home."""
    rule_database_url: str = ""
    """The SQLAlchemy URL of the database that runs the SQL rule. If empty, DuckDB."""
    rule_seconds: Annotated[int, Ge(1)] = 120
    """The SQL rule's time limit for one batch of readers."""
    rule_top: Annotated[int, Interval(ge=1, le=1000)] = 5
    """How many articles the SQL rule stores for a reader."""
    keyword_bonus: Annotated[float, Ge(0)] = 100
    """The most that a matching keyword adds to a SQL rule's score."""

    last_hit_seconds: Annotated[float, Interval(ge=0, le=3600)] = 30
    """The dwell time assumed for a read that has none."""
    als_factors: Annotated[int, Interval(ge=1, le=512)] = 64
    """The most latent factors for ALS."""
    als_iterations: Annotated[int, Interval(ge=1, le=200)] = 15
    """How many passes ALS makes over the data in training."""
    als_contrast: Annotated[float, Interval(ge=1, le=8)] = 3
    """How strongly ALS favours long reads over glances."""
    als_top: Annotated[int, Interval(ge=1, le=1000)] = 10
    """How many articles ALS stores for a reader each night."""
    als_pages: tuple[str, ...] = ("*",)
    """The URL paths that ALS uses, as patterns such as `/news/*`."""
    als_skipped_pages: tuple[str, ...] = (
        "*/404",
        "*/404.*",
        "*/error",
        "*/error.*",
        "*/thank-you",
        "*/thank-you.*",
        "*/thanks",
    )
    """The URL paths that ALS leaves out."""
    als_skipped_popular: Annotated[int, Ge(0)] = 0
    """How many of the most visited pages ALS leaves out."""
    als_segment: str = ""
    """If set, the only segment of readers that ALS uses."""

    mail_hour: Annotated[int, Interval(ge=0, le=23)] = 7
    """The default local hour of a reader's daily e-mail."""
