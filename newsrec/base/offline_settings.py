"""The settings of the SQL rule, of ALS and of e-mail highlights."""

from dataclasses import dataclass
from typing import Annotated

from newsrec_core.setting import Setting


@dataclass(frozen=True)
class OfflineSettings:
    rule_file: Annotated[str, Setting("Your own SQL rule's path, relative to the home.")] = ""
    rule_database_url: Annotated[
        str, Setting("The SQLAlchemy URL of the database that runs the SQL rule. If empty, DuckDB.")
    ] = ""
    rule_seconds: Annotated[
        int, Setting("The SQL rule's time limit for one batch of readers.", low=1)
    ] = 120
    rule_top: Annotated[
        int, Setting("How many articles the SQL rule stores for a reader.", low=1, high=1000)
    ] = 5
    keyword_bonus: Annotated[
        float, Setting("The most that a matching keyword adds to a SQL rule's score.", low=0)
    ] = 100

    last_hit_seconds: Annotated[
        float, Setting("The dwell time assumed for a read that has none.", low=0, high=3600)
    ] = 30
    als_factors: Annotated[int, Setting("The most latent factors for ALS.", low=1, high=512)] = 64
    als_iterations: Annotated[
        int, Setting("How many passes ALS makes over the data in training.", low=1, high=200)
    ] = 15
    als_contrast: Annotated[
        float, Setting("How strongly ALS favours long reads over glances.", low=1, high=8)
    ] = 3
    als_top: Annotated[
        int, Setting("How many articles ALS stores for a reader each night.", low=1, high=1000)
    ] = 10
    als_pages: Annotated[
        tuple[str, ...], Setting("The URL paths that ALS uses, as patterns such as `/news/*`.")
    ] = ("*",)
    als_skipped_pages: Annotated[tuple[str, ...], Setting("The URL paths that ALS leaves out.")] = (
        "*/404",
        "*/404.*",
        "*/error",
        "*/error.*",
        "*/thank-you",
        "*/thank-you.*",
        "*/thanks",
    )
    als_skipped_popular: Annotated[
        int, Setting("How many of the most visited pages ALS leaves out.", low=0)
    ] = 0
    als_segment: Annotated[str, Setting("If set, the only segment of readers that ALS uses.")] = ""

    mail_hour: Annotated[
        int, Setting("The default local hour of a reader's daily e-mail.", low=0, high=23)
    ] = 7
