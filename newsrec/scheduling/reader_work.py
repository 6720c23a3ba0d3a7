"""The steps of a job that does the same for each reader, and so can be split between workers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class ReaderWork(ABC, Generic[Result]):
    """One run of such a job. Each process that takes a part of it makes its own instance.

    Those call `results` and `store`, so what they load belongs in a `cached_property`. The process
    that started the run calls the other steps, in the order in which they stand here.
    """

    time: int
    files: dict[str, str]  # what `read_files` gave as the run started

    @staticmethod
    def read_files() -> dict[str, str]:
        """Returns the text of each file that the job needs, since other machines may lack it."""
        return {}

    @property
    def part_size(self) -> int:
        """The readers in a part, which should take a few seconds."""
        return 2000

    @abstractmethod
    def reader_ids(self) -> list[str]:
        """Returns the run's readers, sorted."""

    @abstractmethod
    def begin(self) -> None:
        """Empties the place where the results wait until they are whole."""

    def meanwhile(self) -> None:
        """Does any work that isn't by reader, while workers begin on the parts."""

    @abstractmethod
    def results(self, reader_ids: list[str]) -> Result:
        """Returns a part's results, and writes nothing."""

    @abstractmethod
    def store(self, result: Result) -> int:
        """Adds a part's results to those that wait, and counts them. It may be called twice."""

    @abstractmethod
    def swap_in(self, readers: int, stored: int) -> str:
        """Replaces the last run's results, and says what this one did."""
