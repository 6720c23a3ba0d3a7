"""The state of one reading of a source: how it is done, and what it has come to so far."""

from collections.abc import Callable
from dataclasses import dataclass, field

from newsrec.base.outcome import Outcome
from newsrec.models import SiteArchive
from newsrec.sources.feeds.crawler import Crawler
from newsrec.sources.feeds.download import Download
from newsrec.sources.feeds.intake import Intake, ReadOptions, take_in
from newsrec.sources.feeds.robots import Robots


@dataclass
class Reading:
    """One poll or import. Its `intake` and `problems` stand even if it ends in an error.

    With a `report`, which takes the share that is done, somebody is waiting for the whole archive.
    """

    crawler: Crawler
    robots: Robots
    options: ReadOptions
    report: Callable[[float], None] | None = None
    encoding: str | None = None
    intake: Intake = field(default_factory=Intake)
    problems: list[str] = field(default_factory=list)
    has_answered: bool = False

    @property
    def is_whole(self) -> bool:
        return self.report is not None

    @property
    def all_problems(self) -> list[str]:
        return list(dict.fromkeys([*self.problems, *self.intake.rejections]))

    def take_in(self, download: Download, origin: str) -> None:
        for feed in download.feeds:
            self.intake += take_in(feed, origin, self.options)
        self.problems += download.failures

    def count(self, outcome: Outcome) -> None:
        self.intake += Intake(outcome)

    def show(self, archive: SiteArchive) -> None:
        if self.report:
            self.report(archive.share_read)
