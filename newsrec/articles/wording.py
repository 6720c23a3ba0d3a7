"""Puts times, reasons, marks and languages into words for a page."""

import re
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

from django.utils import formats, translation
from django.utils.translation import get_language, gettext, ngettext, pgettext

from newsrec.base.time import as_datetime
from newsrec_core.article import Article
from newsrec_core.slate import Reason
from newsrec_core.time import DAY, HOUR, MINUTE, SECOND

_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", re.IGNORECASE)
_SCRIPTS = {"ja": "[\u3041-\u30ff]", "ko": "[\uac00-\ud7a3]", "zh": "[\u4e00-\u9fff]"}


class Moment(NamedTuple):
    at: datetime
    words: str

    @classmethod
    def of(cls, time: int, now: int) -> "Moment":
        return cls(as_datetime(time // SECOND * SECOND), when(time, now, get_language()))


def when(time: int, now: int, language: str | None) -> str:
    """Returns how long ago a time was, or its day if that is a week or more."""
    if (age := max(now - time, 0)) >= 7 * DAY:
        return _day_in(language, as_datetime(time).date())
    return _ago_in(language, age - age % (MINUTE if age < HOUR else HOUR))


@lru_cache(4096)
def _day_in(language: str | None, at: date) -> str:
    with translation.override(language):
        return day(at)


@lru_cache(4096)
def _ago_in(language: str | None, age: int) -> str:
    with translation.override(language):
        return _ago(age)


def _ago(age: int) -> str:
    if age < MINUTE:
        return gettext("just now")
    if age < HOUR:
        count = age // MINUTE
        words = ngettext("%(count)d minute ago", "%(count)d minutes ago", count)
    elif age < DAY:
        count = age // HOUR
        words = ngettext("%(count)d hour ago", "%(count)d hours ago", count)
    else:
        count = age // DAY
        words = ngettext("%(count)d day ago", "%(count)d days ago", count)
    return words % {"count": count}  # by name, so that Arabic can say "two days" in one word


def day(at: date) -> str:
    return formats.date_format(at, pgettext("a day, in Django's format", "j F Y"))


def in_words(reason: Reason, article: Article) -> str:
    return translated(reason, get_language()).about(article)


@lru_cache(1000)
def translated(reason: Reason, language: str) -> Reason:
    with translation.override(language):
        return reason._replace(wording=gettext(reason.wording))


class Mark(NamedTuple):
    """A label that goes wherever an article's headline does."""

    name: str
    text: str


def marks_of(article: Article, now: int) -> list[Mark]:
    """Returns an article's marks. Only a live one is "updated": a CMS dates every small edit."""
    marks = []
    if article.kind == "sponsored":
        marks.append(Mark("sponsored", gettext("Sponsored")))
    if article.kind == "live" and article.published_at < article.updated_at <= now:
        marks.append(Mark("updated", gettext("Updated")))
    if article.paywalled:
        marks.append(Mark("paid", gettext("Subscribers")))
    return marks


def language_of(article: Article, title: str) -> str:
    """Returns the tag for `lang`, which picks fonts and voices, or "" if it can't be told."""
    if _LANGUAGE_TAG.fullmatch(given := article.language.replace("_", "-")):
        return given
    by_script = (tag for tag, letters in _SCRIPTS.items() if re.search(letters, title))
    return article.written_in or next(by_script, "")
