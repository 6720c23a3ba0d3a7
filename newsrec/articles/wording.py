"""Puts times, reasons and languages into words for a page."""

import re
from datetime import datetime
from typing import NamedTuple

from django.utils import formats
from django.utils.translation import gettext, ngettext, pgettext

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
        at = as_datetime(time // SECOND * SECOND)
        return cls(at, _ago(now - time) if now - time < 7 * DAY else _day(at))


def _ago(age: int) -> str:
    if age < MINUTE:
        return gettext("just now")
    if age < HOUR:
        return ngettext("%d minute ago", "%d minutes ago", age // MINUTE) % (age // MINUTE)
    if age < DAY:
        return ngettext("%d hour ago", "%d hours ago", age // HOUR) % (age // HOUR)
    return ngettext("%d day ago", "%d days ago", age // DAY) % (age // DAY)


def _day(at: datetime) -> str:
    return formats.date_format(at, pgettext("a day, in Django's format", "j F Y"))


def in_words(reason: Reason, article: Article) -> str:
    return reason._replace(wording=gettext(reason.wording)).about(article)


def language_of(article: Article, title: str) -> str:
    """Returns the tag for `lang`, which picks fonts and voices, or "" if it can't be told."""
    if _LANGUAGE_TAG.fullmatch(given := article.language.replace("_", "-")):
        return given
    return next((tag for tag, letters in _SCRIPTS.items() if re.search(letters, title)), "")
