"""The settings of what is recommended away from the page."""

from dataclasses import dataclass
from typing import Annotated

from newsrec_core.setting import Setting


@dataclass(frozen=True)
class OfflineSettings:
    rule_file: Annotated[str, Setting("Your own SQL rule; a relative path is in the home.")] = ""
    rule_database_url: Annotated[
        str, Setting("SQLAlchemy's URL of where the rule runs. If empty, DuckDB in memory.")
    ] = ""
    rule_seconds: Annotated[
        int, Setting("The longest that the rule may take for a batch of readers.", low=1)
    ] = 120
    rule_top: Annotated[
        int, Setting("How many articles it keeps for each reader, hourly.", low=1, high=1000)
    ] = 5
    keyword_bonus: Annotated[
        float, Setting("What a keyword of relevance 1 adds to its score.", low=0)
    ] = 100

    last_hit_seconds: Annotated[
        float, Setting("The dwell time of a visit's last hit, or of a bare read.", low=0, high=3600)
    ] = 30
    als_factors: Annotated[int, Setting("The size of ALS's vectors.", low=1, high=512)] = 64
    als_iterations: Annotated[int, Setting("How long it trains.", low=1, high=200)] = 15
    als_contrast: Annotated[
        float, Setting("The power that it raises confidences to; 1 leaves them.", low=1, high=8)
    ] = 3
    als_top: Annotated[
        int, Setting("How many articles the night stores for each visitor.", low=1, high=1000)
    ] = 10
    als_pages: Annotated[
        tuple[str, ...], Setting("Patterns of the paths that it uses, such as `/news/*`.")
    ] = ("*",)
    als_skipped_pages: Annotated[tuple[str, ...], Setting("Patterns of those to leave out.")] = (
        "*/404",
        "*/404.*",
        "*/error",
        "*/error.*",
        "*/thank-you",
        "*/thank-you.*",
        "*/thanks",
    )
    als_skipped_popular: Annotated[
        int, Setting("How many of the most visited pages to leave out.", low=0)
    ] = 0
    als_segment: Annotated[str, Setting("If set, it knows only this segment's readers.")] = ""

    mail_hour: Annotated[
        int, Setting("The local hour of e-mail highlights, unless chosen.", low=0, high=23)
    ] = 7
