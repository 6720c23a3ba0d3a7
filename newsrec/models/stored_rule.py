from typing import Any, cast, get_args

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from newsrec.files.columns import EVENTS
from newsrec.files.values import clean
from newsrec_core.article import Facet
from newsrec_core.rule import ANY_PRICE, Action, ListName, Rule, Scope
from newsrec_core.time import NEVER

MOST_ARTICLES = 500
MOST_VALUES = 50  # in each other list
ACCESS = ("free", "paywall")
BOOST = 10
MUST_KNOW_POSITION = 3
PACED_LISTS: tuple[ListName, ...] = ("recommended", "hot")

_FACETS: dict[str, Facet] = {"categories": "category", "publishers": "publisher", "tags": "tag"}
# The options that only some actions take.
OPTIONS = {"position": ("pin", "must_know"), "strength": ("boost", "bury"), "reach": ("must_know",)}


def _between(low: float, high: float) -> list[Any]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class StoredRule(models.Model):
    """A rule as its editor wrote it. `full_clean` holds the limits, for the desk and the API."""

    SCOPE = ("groups", "segments", "regions", "lists", "surfaces", "modules", "editions")
    LISTS = ("articles", *_FACETS, *SCOPE)
    WRITTEN = ("action", *LISTS, "access", "subscriber", "starts_at", "ends_at", *OPTIONS, "note")

    name = models.CharField(
        max_length=256,
        unique=True,
        validators=[
            RegexValidator(r"[\x00-\x1f\x7f]", "Use no control character.", inverse_match=True)
        ],
    )
    action = models.CharField(max_length=10, choices=[(name, name) for name in get_args(Action)])
    articles = models.JSONField(default=list, blank=True)
    categories = models.JSONField(default=list, blank=True)
    publishers = models.JSONField(default=list, blank=True)
    tags = models.JSONField(default=list, blank=True)
    access = models.CharField(max_length=10, blank=True, choices=[(name, name) for name in ACCESS])
    subscriber = models.BooleanField(null=True, blank=True)
    groups = models.JSONField(default=list, blank=True)
    segments = models.JSONField(default=list, blank=True)
    regions = models.JSONField(default=list, blank=True)
    lists = models.JSONField(default=list, blank=True)
    surfaces = models.JSONField(default=list, blank=True)
    modules = models.JSONField(default=list, blank=True)
    editions = models.JSONField(default=list, blank=True)
    starts_at = models.BigIntegerField(null=True, blank=True)
    ends_at = models.BigIntegerField(null=True, blank=True)
    position = models.IntegerField(null=True, blank=True, validators=_between(1, 100))
    strength = models.FloatField(null=True, blank=True, validators=_between(1.1, 1000))
    reach = models.FloatField(null=True, blank=True, validators=_between(0.01, 1))
    note = models.CharField(max_length=1000, blank=True)

    version = models.PositiveIntegerField(default=1)
    saved_at = models.BigIntegerField(default=0)
    saved_by = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        faults = {name: fault for name in self.LISTS if (fault := self._fault_in(name))}
        for name, actions in OPTIONS.items():
            if getattr(self, name) is not None and self.action not in actions:
                faults[name] = f"Only {' and '.join(actions)} take this."
        if not self.articles and not self.labels:
            faults["articles"] = "Name an article, a section, a publisher, a tag or an access."
        if None not in (self.starts_at, self.ends_at) and self.period[1] <= self.period[0]:
            faults["ends_at"] = "This must be after the start."
        if self.action == "must_know":
            faults |= self._must_know_faults()
        if faults:
            raise ValidationError(faults)

    @property
    def labels(self) -> tuple[tuple[Facet, str], ...]:
        """The labels that it covers. Its access narrows the rest, and covers only by itself."""
        labels = tuple(
            (facet, value)
            for name, facet in _FACETS.items()
            for value in _folded(getattr(self, name))
        )
        return (
            (("access", self.access),) if self.access and not (labels or self.articles) else labels
        )

    @property
    def period(self) -> tuple[int, int]:
        start, end = self.starts_at, self.ends_at
        return -NEVER if start is None else start, NEVER if end is None else end

    def state(self, now: int) -> str:
        start, end = self.period
        return "ended" if end <= now else "scheduled" if start > now else "live"

    def for_engine(self, price: float = ANY_PRICE) -> Rule:
        lists = self.lists or (PACED_LISTS if self.action == "must_know" else ())
        factors = {
            "boost": self.strength or BOOST,
            "bury": 1 / self.strength if self.strength else 0,
        }
        return Rule(
            self.name,
            cast(Action, self.action),
            tuple(self.articles),
            self.labels,
            Scope(
                _folded(self.groups),
                _folded(self.regions),
                tuple(lists),
                _folded(self.surfaces),
                _folded(self.modules),
                _folded(self.segments),
                self.subscriber,
            ),
            *self.period,
            position=self.position or (MUST_KNOW_POSITION if self.action == "must_know" else 1),
            factor=factors.get(self.action, 1),
            price=price,
            editions=_folded(self.editions),
            access=self.access,
        )

    def _fault_in(self, name: str) -> str | None:
        values, most = getattr(self, name), MOST_ARTICLES if name == "articles" else MOST_VALUES
        if len(values) > most:
            return f"Give up to {most}."
        column = EVENTS["article_id" if name == "articles" else "region"]  # all labels are alike
        for value in values:
            try:
                clean(column, value)
            except ValueError as error:
                return f"One of these {error}."
        return None

    def _must_know_faults(self) -> dict[str, str]:
        faults = {
            name: "A must-know story is named by its articles."
            for name in _FACETS
            if getattr(self, name)
        }
        if self.access and not self.articles:
            faults["access"] = "A must-know story is named by its articles."
        if self.reach is None:
            faults["reach"] = "A must-know story needs a reach."
        if self.ends_at is None:
            faults["ends_at"] = "A must-know story needs a deadline."
        if not set(self.lists) <= set(PACED_LISTS):
            faults["lists"] = "A must-know story goes only on readers' own pages."
        return faults


class Pacing(models.Model):
    """A must-know story's progress, as of these sequences of the log. It names no reader."""

    rule = models.OneToOneField(StoredRule, models.CASCADE, primary_key=True)
    since = models.BigIntegerField()
    events = models.BigIntegerField()
    exposures = models.BigIntegerField()
    active = models.IntegerField(default=0)
    reached = models.IntegerField(default=0)
    price = models.FloatField(default=ANY_PRICE)
    finished = models.BooleanField(default=False)

    @property
    def share(self) -> float | None:
        return self.reached / self.active if self.active else None


def _folded(values: list[str]) -> tuple[str, ...]:
    return tuple(value.casefold() for value in values)
