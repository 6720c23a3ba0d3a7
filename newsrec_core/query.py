"""A request for one page."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from newsrec_core.arrays import Numbers
from newsrec_core.article import Facet
from newsrec_core.reader import Reader


@dataclass(frozen=True, slots=True)
class Query:
    """A request for a page. It carries the time and the seed, so that stages stay pure."""

    reader: Reader
    time: int
    seed: int = 0
    limit: int = 10
    device: str | None = None
    region: str | None = None
    surface: str | None = None  # where the page is shown, which a rule may depend on
    module: str | None = None  # the name of a layout's module, which a rule may depend on too
    asked_in: tuple[str, ...] = ()  # the request's languages, as `Article.written_in` spells them
    # For each facet named, an article must have one of these values, given in lower case.
    labels: Mapping[Facet, frozenset[str]] = field(default_factory=dict)
    not_tags: frozenset[str] = frozenset()  # in lower case
    paywalled: bool | None = None  # only articles behind a paywall, or only free ones
    max_age: int | None = None
    exclude: frozenset[str] = frozenset()  # article ids
    among: frozenset[str] | None = None  # the ids to choose among, such as an editor's own list
    candidates: Numbers | None = None  # order exactly these, unfiltered, in place of recalling any

    @property
    def editions(self) -> frozenset[str]:
        """The editions that the page is of. None stands for all."""
        return self.labels.get("edition", frozenset())
