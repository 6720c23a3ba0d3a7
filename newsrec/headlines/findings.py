"""Says in plain words what a test found, for the desk, the API and the weekly mail."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from django.db.models import Q

from newsrec.articles import editions
from newsrec.articles.cards import headline_in
from newsrec.base.plurals import counted
from newsrec.headlines.figures import INTERVAL, SURE, Figures, Gain
from newsrec.headlines.lifecycle import Ending, deadline
from newsrec.models import HeadlineTest
from newsrec.storage import articles
from newsrec.storage.mongo import Document

_WITHOUT_A_WINNER = {
    Ending.STOPPED: "The test was stopped",
    Ending.REPLACED: "Another test took this one’s place",
    Ending.EDITED: "The test ended when the article’s headline was changed or a correction made",
    Ending.WITHDRAWN: "The test ended when the article was withdrawn",
    Ending.JOINED: "The test ended when the article was joined to its twin",
    Ending.TIMED_OUT: "The test ran out of time",
}


class Finding(NamedTuple):
    """A test, with the article that it is on."""

    test: HeadlineTest
    article: Document  # without its body

    @property
    def figures(self) -> list[Figures]:
        """Each variant's figures, in order."""
        return self.test.figures or [
            Figures(showings=0, reads=0, lasting_reads=0, chance_best=round(share, 3), gain=None)
            for share in self.test.shares
        ]

    @property
    def variants(self) -> list[dict[str, Any]]:
        """Each variant's own fields, its figures, and its `share` of the readers who come now."""
        test, shares = self.test, self.test.shares
        if test.ended_at is not None:
            shares = [self.is_on_cards and each == test.winner for each in range(len(shares))]
        return [
            {**variant, "share": round(float(share), 3), **figures}
            for variant, share, figures in zip(test.variants, shares, self.figures, strict=True)
        ]

    @property
    def ends_by(self) -> int | None:
        return deadline(self.test, self.article) if self.test.ended_at is None else None

    @property
    def showings(self) -> int:
        return sum(each["showings"] for each in self.figures)

    @property
    def leader(self) -> int | None:
        """The winner, or else the variant that is likeliest to be best once any has been read."""
        if self.test.winner is not None or not any(each["gain"] for each in self.figures):
            return self.test.winner
        chances = [each["chance_best"] for each in self.figures]
        return chances.index(max(chances))

    @property
    def gain(self) -> Gain | None:
        """The leader's gain over the baseline, if that is another variant."""
        return None if self.leader is None else self.figures[self.leader]["gain"]

    @property
    def is_on_cards(self) -> bool:
        """Whether it ended with a winner that cards still have."""
        headline = headline_in(self.article)
        return headline is not None and headline.test == self.test.pk

    @property
    def sentence(self) -> str:
        """What the test found and how sure that is. It names the headlines, and so stands alone."""
        test, shown = self.test, self.showings
        after = f"after {counted(shown, 'showing')}" if shown else "before any showing"
        if test.ended_at is not None and test.winner is None:
            return f"{_WITHOUT_A_WINNER[Ending(test.ending)]}, {after}, with no winner."
        if (leader := self.leader) is None:
            return f"No read has lasted yet, {after}." if shown else "It hasn’t been shown yet."
        name, chance = self._quoted(leader), self.figures[leader]["chance_best"]
        if test.ending == Ending.PICKED:
            opening = f"An editor picked {name} {after}."
        elif test.ended_at is None:
            opening = f"{name} leads {after}."
        elif chance >= SURE or (self.gain and self.gain["chance"] >= SURE):
            opening = f"{name} won {after}."
        else:
            opening = f"There was no clear winner {after}, and {name} was kept as the likeliest."
        if not any(each["gain"] for each in self.figures):
            return f"{opening} There is no lasting read to compare by."
        best = f"The chance that it is the best of the {len(test.variants)} is {as_chance(chance)}."
        return f"{opening} {self._gained()} {best}"

    def _gained(self) -> str:
        if not (gain := self.gain):
            return "It is the headline that the others were measured against."
        size = f"{abs(gain['estimate']):.0%} {'more' if gain['estimate'] >= 0 else 'fewer'}"
        interval = f"{INTERVAL:.0%} sure: from {as_gain(gain['low'])} to {as_gain(gain['high'])}"
        baseline = self._quoted(self.test.baseline)
        return f"It gets about {size} lasting reads than {baseline} ({interval})."

    def _quoted(self, variant: int) -> str:
        titles = [each["title"] for each in self.test.variants]
        is_shared = titles.count(titles[variant]) > 1
        return f"“{titles[variant]}”" + (f" with picture {self.test.names[variant]}" * is_shared)


def in_period(start: int, end: int, bound: Collection[str] = ()) -> list[Finding]:
    """Returns the tests that ran at any time from `start` until `end`, the latest first.

    With `bound`, it keeps to the articles that may be seen in those editions.
    """
    ran = HeadlineTest.objects.filter(Q(ended_at=None) | Q(ended_at__gte=start), started_at__lt=end)
    return findings_of(ran.order_by("-pk"), bound)


def findings_of(tests: Iterable[HeadlineTest], bound: Collection[str] = ()) -> list[Finding]:
    tests = list(tests)
    found = {
        each["number"]: articles.standing_for(each["number"]) if "joined_to" in each else each
        for each in articles.by_number(test.article for test in tests)
    }
    return [
        Finding(test, document)
        for test in tests
        if (document := found.get(test.article))
        and editions.may_see(bound, document.get("editions", ()))
    ]


def as_chance(chance: float) -> str:
    """Returns a chance as a percentage that never claims certainty."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"


def as_gain(gain: float) -> str:
    return f"{round(gain * 100):+,}%".replace("-", "−")
