"""A section of the weekly mail, from which both its text and its HTML are written."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urljoin

from newsrec.base.config import config
from newsrec.text.plain_text import one_line, shortened

TITLE_LENGTH = 140


class Entry(NamedTuple):
    """An article, with what there is to say of it."""

    title: str
    url: str  # on the publisher's site, as whoever is forwarded the mail may have no desk; or empty
    note: str

    @classmethod
    def of(cls, title: str, url: str | None, note: str) -> "Entry":
        link = urljoin(config().origin, url) if url else ""
        return cls(shortened(one_line(title), TITLE_LENGTH), link, note)


class Section(NamedTuple):
    heading: str
    paragraphs: Sequence[str]
    entries: Sequence[Entry] = ()
