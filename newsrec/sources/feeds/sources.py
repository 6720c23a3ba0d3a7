"""Adds and removes the sources that are polled."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from newsrec.base.errors import UserError
from newsrec.fetcher.errors import FeedError
from newsrec.files.columns import LABEL_LENGTH
from newsrec.models import FeedSource
from newsrec.sources.feeds import full_text
from newsrec.sources.feeds.formats import opml
from newsrec.sources.feeds.locations import is_url, read_file, web_address
from newsrec.text.plain_text import one_line, shortened


def listed_in(place: str) -> dict[str, str]:
    """Returns feeds' titles, keyed by URL: of the one URL given, or of all in an OPML file."""
    try:
        return {place: ""} if is_url(place) else opml.read(read_file(place))
    except FeedError as error:
        raise UserError(f"{place} {error}.") from None


def add(url: str, title: str, choices: Mapping[str, Any]) -> tuple[FeedSource, bool]:
    """Adds a source, or changes only the given choices of one. Returns it and whether it is new."""
    if choices.get("full_text"):
        full_text.check_installed()
    address = _address(url)
    source = FeedSource.objects.filter(url=address).first() or FeedSource(url=address)
    is_new = source.pk is None
    source.title = source.title or short_title(title)
    for name, value in choices.items():
        setattr(source, name, value)
    if choices:
        # The choices apply to the entries that the feed holds now, so it must be read again.
        source.conditions = {}
    _check(source)
    source.save()
    return source, is_new


def find(name: str) -> FeedSource:
    """Returns the source with this number or URL, or raises UserError."""
    is_number = name.isdecimal() and len(name) < 10
    wanted = {"pk": name} if is_number else {"url": _address(name)}
    if source := FeedSource.objects.filter(**wanted).first():
        return source
    raise UserError(f"There is no source {name}. `newsrec feed list` shows them all.")


def short_title(title: str) -> str:
    return shortened(one_line(title), LABEL_LENGTH)


def _address(url: str) -> str:
    try:
        return web_address(url)
    except FeedError as error:
        raise UserError(f"{url} {error}.") from None


def _check(source: FeedSource) -> None:
    try:
        source.clean_fields()
    except ValidationError as error:
        faults = (f"{name}: {' '.join(said)}" for name, said in error.message_dict.items())
        raise UserError(f"{source.url} wasn't saved. {' '.join(faults)}") from None
