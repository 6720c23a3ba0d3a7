"""Finds the sources that a user names, by number, by URL or in an OPML file."""

from newsrec.base.errors import UserError
from newsrec.fetcher.errors import FeedError
from newsrec.files.columns import LABEL_LENGTH
from newsrec.models import FeedSource
from newsrec.sources.feeds.formats import opml
from newsrec.sources.feeds.locations import is_url, read_file, web_address
from newsrec.text.plain_text import one_line, shortened


def listed_in(place: str) -> dict[str, str]:
    """Returns feeds' titles, keyed by URL: of the one URL given, or of all in an OPML file."""
    try:
        return {place: ""} if is_url(place) else opml.read(read_file(place))
    except FeedError as error:
        raise UserError(f"{place} {error}.") from None


def find(name: str) -> FeedSource:
    """Returns the source with this number or URL, or raises UserError."""
    is_number = name.isdecimal() and len(name) < 10
    wanted = {"pk": name} if is_number else {"url": address_of(name)}
    if source := FeedSource.objects.filter(**wanted).first():
        return source
    raise UserError(f"There is no source {name}. `newsrec feed list` shows them all.")


def short_title(title: str) -> str:
    return shortened(one_line(title), LABEL_LENGTH)


def address_of(url: str) -> str:
    try:
        return web_address(url)
    except FeedError as error:
        raise UserError(f"{url} {error}.") from None
