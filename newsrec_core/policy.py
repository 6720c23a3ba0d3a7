"""The settings and the editors' rules, which decide what is on a page."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Annotated

from newsrec_core.rule import Rule
from newsrec_core.setting import Setting


@dataclass(frozen=True)
class Policy:
    """The settings and rules as a frozen value, so that trying others is passing another."""

    hot_like_weight: Annotated[float, Setting("A like's part in the hot value.", low=0)] = 0.6
    hot_collection_weight: Annotated[
        float, Setting("A collection's part in the hot value.", low=0)
    ] = 0.3
    hot_read_weight: Annotated[float, Setting("A read's part in the hot value.", low=0)] = 0.1
    hot_window_hours: Annotated[
        float,
        Setting("The age at which a hot value has halved, and then ends.", low=0.1, high=8760),
    ] = 72

    group_age_boundaries: Annotated[
        tuple[int, ...], Setting("The ages at which a new group starts.", low=1, high=150)
    ] = (23,)
    group_share: Annotated[
        float,
        Setting("The share of a newcomer's page for their group's favourites.", low=0, high=1),
    ] = 0.7
    newcomer_reads: Annotated[
        int, Setting("The reads and likes after which that share has shrunk to nothing.", low=1)
    ] = 8

    longest_run: Annotated[
        int, Setting("The most articles in a row of one category or publisher; 0 for any.", low=0)
    ] = 2
    fresh_share: Annotated[
        float, Setting("The share of slots that give a new article a trial.", low=0, high=0.5)
    ] = 0.1
    fresh_hours: Annotated[float, Setting("How long an article counts as new.", low=0)] = 6
    disabled_sources: Annotated[tuple[str, ...], Setting("Recall sources to leave out.")] = ()
    extra_sources: Annotated[
        tuple[str, ...], Setting("Optional recall sources to add: `sql_rule`, `als` or both.")
    ] = ()

    learn: Annotated[bool, Setting("Whether beat trains a ranker on the site's clicks.")] = True
    retrain_hours: Annotated[float, Setting("How often it does.", low=1)] = 24
    training_clicks: Annotated[
        int, Setting("How many recent clicks it samples.", low=1000, high=1_000_000)
    ] = 40_000

    remembered_servings: Annotated[
        int, Setting("How many of a reader's served articles don't come again.", low=1, high=20000)
    ] = 1000
    remembered_reads: Annotated[
        int, Setting("How many of a reader's reads, and dislikes, are left out.", low=1, high=20000)
    ] = 1000
    remembered_days: Annotated[
        int, Setting("How long a serving is remembered, and an idle reader kept in Redis.", low=1)
    ] = 30

    mail_articles: Annotated[
        int, Setting("The most articles in e-mail highlights; 0 for no mail.", low=0, high=30)
    ] = 5

    friends_hours: Annotated[
        float, Setting("How long a friend's like or share counts on pages.", low=0, high=720)
    ] = 72
    friends_weight: Annotated[
        float, Setting("The weight of friends' likes, where the whole site's reads have 1.", low=0)
    ] = 1
    suggestion_showings: Annotated[
        int, Setting("The visits on which an account is suggested in vain before it rests.", low=1)
    ] = 5
    suggestion_rest_days: Annotated[
        float, Setting("How long those visits, or a dismissal, count against it.", low=0, high=90)
    ] = 14

    push_budget: Annotated[
        int, Setting("The most notifications that a reader gets in a day.", low=0, high=100)
    ] = 3
    push_friends: Annotated[
        int, Setting("How many followed readers must agree, to be worth one.", low=1, high=100)
    ] = 2
    push_window_hours: Annotated[
        float,
        Setting("Within how long friends must agree, and how long news is fresh.", low=0, high=168),
    ] = 6
    push_bar: Annotated[
        float, Setting("What the bar would rise to with the whole budget spent.", low=0, high=1)
    ] = 0.9
    quiet_from_hour: Annotated[
        int, Setting("The local hour at which notifications stop.", low=0, high=23)
    ] = 22
    quiet_until_hour: Annotated[
        int, Setting("The hour at which they resume; the same for no quiet hours.", low=0, high=23)
    ] = 7

    trend_hours: Annotated[
        float, Setting("The span that is compared with the days before it.", low=0.1, high=24)
    ] = 3
    trend_readers: Annotated[int, Setting("The fewest readers who make a trend.", low=2)] = 5

    rules: tuple[Rule, ...] = ()  # the latest saved first

    @cached_property
    def version(self) -> str:
        """A hash of the settings and rules, which each exposure records."""
        return blake2b(repr(self).encode(), digest_size=6).hexdigest()
