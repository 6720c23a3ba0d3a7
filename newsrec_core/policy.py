"""The settings and the editors' rules, which decide what is on a page."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Annotated, Literal, TypeAlias

from annotated_types import Ge, Interval

from newsrec_core.rule import Rule

Aim: TypeAlias = Literal["engagement", "clicks", "time", "subscriptions"]


@dataclass(frozen=True)
class Policy:
    """The settings and rules as a frozen value, so that trying others is passing another."""

    aim: Aim = "engagement"
    """What personal lists aim at: `engagement`, `clicks`, reading `time` or `subscriptions`."""

    hot_like_weight: Annotated[float, Ge(0)] = 0.6
    """How much each reader who likes an article counts in its hot value."""
    hot_collection_weight: Annotated[float, Ge(0)] = 0.3
    """How much each reader who collects an article counts in its hot value."""
    hot_read_weight: Annotated[float, Ge(0)] = 0.1
    """How much each reader who reads an article counts in its hot value."""
    hot_window_hours: Annotated[float, Interval(ge=0.1, le=8760)] = 72
    """How long an article can be on the hot list. By that age its hot value has halved."""

    group_age_boundaries: tuple[Annotated[int, Interval(ge=1, le=150)], ...] = (23,)
    """The ages that divide readers into groups: `23` makes one under 23, and one from 23 up."""
    group_share: Annotated[float, Interval(ge=0, le=1)] = 0.7
    """The share of a new reader's page that goes to articles popular in their group."""
    newcomer_reads: Annotated[int, Ge(1)] = 8
    """After how many reads and likes a reader's page keeps no share for their group's articles."""

    personalise: bool = True
    """Whether personal lists are ranked for each reader. If not, they follow the hot list."""
    longest_run: Annotated[int, Ge(0)] = 2
    """The most articles of one category or publisher in a row on a page. 0 sets no limit."""
    fresh_share: Annotated[float, Interval(ge=0, le=0.5)] = 0.1
    """The share of a page's slots that try out new articles, to learn how readers respond."""
    fresh_hours: Annotated[float, Ge(0)] = 6
    """How long after it is published an article counts as new, and may be tried out."""
    disabled_sources: tuple[str, ...] = ()
    """The recall sources that are switched off, and so offer no candidates for a page."""
    extra_sources: tuple[Literal["sql_rule", "als"], ...] = ()
    """The nightly lists that also offer candidates for a page: `sql_rule`, `als` or both."""

    learn: bool = True
    """Whether the models that rank articles and accounts are trained on the site's own data."""
    retrain_hours: Annotated[float, Ge(1)] = 24
    """How often the ranking model is trained again. It is sooner if the clicks have doubled."""
    training_clicks: Annotated[int, Interval(ge=1000, le=1_000_000)] = 40_000
    """The most clicks that the ranking model is trained on, sampled from recent ones."""

    remembered_servings: Annotated[int, Interval(ge=1, le=20000)] = 1000
    """How many of the articles last served to a reader are kept from being served again."""
    remembered_reads: Annotated[int, Interval(ge=1, le=20000)] = 1000
    """How many of a reader's latest reads, and of their dislikes, are kept off their pages."""
    remembered_days: Annotated[int, Ge(1)] = 30
    """How long a served article is kept from coming again, and an idle reader stays in Redis."""

    mail_articles: Annotated[int, Interval(ge=0, le=30)] = 5
    """The most articles in one e-mail of highlights. With 0, none is sent."""

    friends_hours: Annotated[float, Interval(ge=0, le=720)] = 72
    """How long a like or share counts on the pages of those who follow the reader who made it."""
    friends_weight: Annotated[float, Ge(0)] = 1
    """How much friends' likes count until a model is trained. The whole site's reads count 1."""
    suggestion_showings: Annotated[int, Ge(1)] = 5
    """On how many visits a reader may ignore a suggested account before it stops being shown."""
    suggestion_rest_days: Annotated[float, Interval(ge=0, le=90)] = 14
    """How long it counts against a suggested account that the reader ignored or dismissed it."""

    push_budget: Annotated[int, Interval(ge=0, le=100)] = 3
    """The most notifications that a reader gets in a day."""
    push_friends: Annotated[int, Interval(ge=1, le=100)] = 2
    """How many of a reader's friends must like or follow the same thing to cause a notification."""
    push_window_hours: Annotated[float, Interval(ge=0, le=168)] = 6
    """How recent friends' likes and follows, or a new article, must be to cause a notification."""
    push_bar: Annotated[float, Interval(ge=0, le=1)] = 0.9
    """A notification's score must reach this, times the share of the day's budget already used."""
    quiet_from_hour: Annotated[int, Interval(ge=0, le=23)] = 22
    """The hour, in the reader's time zone, from which no notifications are sent."""
    quiet_until_hour: Annotated[int, Interval(ge=0, le=23)] = 7
    """The hour at which notifications resume. If both hours are equal, they never pause."""

    trend_hours: Annotated[float, Interval(ge=0.1, le=24)] = 3
    """How many of the latest hours' reads are compared with the days before, to find trends."""
    trend_readers: Annotated[int, Ge(2)] = 5
    """The fewest readers that a subject needs in those hours to count as a trend."""

    rules: tuple[Rule, ...] = ()  # the latest saved first

    @cached_property
    def version(self) -> str:
        """A hash of the settings and rules, which each exposure records."""
        return blake2b(repr(self).encode(), digest_size=6).hexdigest()
