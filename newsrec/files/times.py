"""Parses times, as people and programs spell them, to epoch milliseconds."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.base.time import EARLIEST, LATEST, as_time, format_time
from newsrec.files import date_words, zones
from newsrec_core.time import DAY, SECOND

TIME_LENGTH = 200

_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
_UNLIKE_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))

_NUMBER = re.compile(r"-?[0-9]+([.,][0-9]+)?")
# fromisoformat alone is too lax: it reads 18.05 as a twentieth of a second past 18:00.
_ISO = re.compile(r"\d{4}-?\d\d-?\d\d([T ]\d\d(:?\d\d(:?\d\d([.,]\d+)?)?)?(Z|[+-][\d:]+)?)?")
_MONTH, _DAY, _HOUR = r"(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])", r"([01]\d|2[0-3])"
_CLOCK = rf"{_HOUR}([0-5]\d){{0,2}}"
_COMPACT = re.compile(
    rf"(?P<date>(19|20)\d\d{_MONTH}[0-3]\d)(?P<clock>[0-2]\d([0-5]\d){{0,2}})?"
    r"((?<=\d{14})[.,]?(?P<fraction>\d{1,9}))?"
)
# Digits that may be a date with its year last or cut short, whose order nothing settles.
_UNCLEAR_COMPACT = re.compile(
    rf"(({_DAY}{_MONTH}|{_MONTH}{_DAY})(19|20)\d\d({_CLOCK})?"
    rf"|([0-3]\d{_MONTH}{_DAY}|{_DAY}{_MONTH}[0-3]\d)({_CLOCK})?)"
)
_SHORT_COMPACT = re.compile(r"(\d{6}|(?!19|20)\d{12})(?!\d)")
_UNCLEAR_DIGITS = "has no clear year, month and day; write it like 2024-03-30 18:05, or 20240330"
# The last days of 9999, which stand for never, in Unix seconds or any finer unit.
_NEVER = re.compile(r"(253402[0-3]\d{5})(\d{3})*")
_NUMERIC_DATE = re.compile(r"\b(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
_REWRITES: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = (
    (re.compile(r"(\d{4}) ?[年년] ?(\d+) ?[月월] ?(\d+) ?[日일]"), r"\1-\2-\3 "),
    (re.compile(r"(?<!\d)(\d\d?)[時时시点] ?(\d\d?)[分분]"), r"\1:\2"),
    (re.compile(r"(?<=\d[ T])(\d\d?)\.(\d\d)\.(\d\d)$"), r"\1:\2:\3"),
    (re.compile(r"(?<=\d[ T])(\d\d?)\.(\d\d)$"), r"\1:\2"),
    # dateutil would take the sign of GMT+8 the POSIX way round.
    (re.compile(r"(GMT|UTC) ?(?=[+-]\d)", re.IGNORECASE), " "),
    (re.compile(r"(?<=\d) ?[A-Z]{3,4} ?(?=[+-]\d\d:?\d\d$)"), " "),
    # JavaScript, Java and Go add the zone's name after the offset.
    (re.compile(r"(:\d\d[\d.]*(?: *[+-][\d:]+|Z)) ?(\(.+\)|\[.+\]|[A-Z]{3,4})$"), r"\1"),
    (re.compile(r" ?[(\[]([^()\[\]]+)[)\]]$"), r" \1"),
    (re.compile(r"(?<=:\d\d) 0000$"), " +0000"),
    (re.compile(r"(?<=:\d\d )[a-z]{2,4}$"), lambda name: name[0].upper()),
    (re.compile(r"(?<![\d:])((1[3-9]|2[0-3])(:\d\d){1,2}) ?PM\b", re.IGNORECASE), r"\1"),
)
# The weekday of RFC 822 adds nothing, however it is spelled.
_WEEKDAY = re.compile(r"^[^\d\s,]+, ?(?=\d\d?[ -][A-Za-z]{3})")
_NAMED_ZONE = re.compile(r"(?<=[\dMm]) ?\b([A-Za-z]+/[A-Za-z_/-]+)$")
# RFC 822 says what CST means in a date of its form.
_RFC_822_IN_CST = re.compile(r"\d\d? [A-Za-z]{3} \d{2,4} \d\d:\d\d(:\d\d)? CST")


@dataclass(frozen=True)
class _Context:
    """What is known of a time's writer, and whether to take the likeliest of several meanings."""

    zone: str
    language: str = ""
    is_lenient: bool = False


def parse_time(value: str | int | float, zone: str = "UTC", *, far_ahead: bool = False) -> int:
    """Parses a time, in `zone` if it names none. Raises ValueError with the cause.

    `far_ahead` says that it may well be years from now, as an expiry may.
    """
    return _parse(str(value).strip(), _Context(zone), far_ahead)


def likeliest_time(text: str, zone: str, language: str = "") -> int:
    """Parses a time as `parse_time` does, for a source that can't be asked to write it again.

    An unclear zone such as IST has its usual meaning unless `zone` or `language` points to another,
    and an hour that the clocks repeat is the first.
    """
    return _parse(text.strip(), _Context(zone, language, is_lenient=True), far_ahead=False)


def _parse(text: str, context: _Context, far_ahead: bool) -> int:
    if len(text) > TIME_LENGTH:
        raise ValueError(f"has {len(text):,} characters; the limit is {TIME_LENGTH}")
    is_number = _NUMBER.fullmatch(text)
    ms = _from_digits(text, context.zone, far_ahead) if is_number else _from_words(text, context)
    if not EARLIEST <= ms <= LATEST:
        raise ValueError("is outside the years 1000 to 9999")
    return ms


def unix_horizon() -> int:
    """Returns the latest time for which digits are read as Unix time even if they spell a date."""
    return clock.now() + 366 * DAY


def zone_name(text: str) -> str:
    """Returns the IANA spelling of a time zone given in any letter case."""
    try:
        return _zone_names()[text.lower()]
    except KeyError:
        raise ValueError("is not a time zone such as Europe/Paris") from None


def zone_option(text: str) -> str:
    """Returns the time zone that `--timezone` names, or raises UserError."""
    try:
        return zone_name(text)
    except ValueError as error:
        raise UserError(f"--timezone {text} {error}.") from None


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime", "Factory"}}


def _from_digits(text: str, zone: str, far_ahead: bool) -> int:
    """Parses digits as a date without separators, or else as a count of days or a Unix time."""
    text = re.sub(r"[.,]0+$", "", text)
    if never := _NEVER.fullmatch(text):
        return min(int(never[1]) * SECOND, LATEST)
    # These lengths are those of Unix times from 2001 on, in each unit.
    unix = _from_number(text, zone) if re.fullmatch(r"[1-9]\d{9}(\d{3}){0,3}", text) else None
    if unix is not None and unix <= unix_horizon():
        return unix
    if compact := _COMPACT.fullmatch(text):
        if unix is not None and far_ahead:
            raise ValueError(
                f"could be a date and its hour, or Unix time in {format_time(unix)[:4]}; "
                "write it like 2024-03-30T18:05:00Z"
            )
        time = f"{compact['clock'] or '':0<6}.{compact['fraction'] or 0}"
        return _from_words(f"{compact['date']}T{time}", _Context(zone))
    # A spreadsheet drops the zero in front of a day or a month.
    if _UNCLEAR_COMPACT.fullmatch(text.zfill(len(text) + (len(text) in (7, 11)))):
        raise ValueError(_UNCLEAR_DIGITS)
    if re.fullmatch(r"(19|20)\d{6}(\d{6}|\d{9}|\d{12})?", text):
        raise ValueError("is not a real date and time")
    return _from_number(text, zone)


def _from_number(text: str, zone: str) -> int:
    """Parses a count of days or a Unix time, whose size tells its unit for any time after 1973."""
    number = float(text.replace(",", "."))
    if 20_000 <= number < 80_000:
        # A spreadsheet's count of days, whose fraction is seldom saved finer than a second.
        seconds = round(number * DAY / SECOND)
        return _as_time(_SPREADSHEET_EPOCH + timedelta(seconds=seconds), _Context(zone))
    if 1e8 <= abs(number) < 1e11:
        return round(number * SECOND)
    for per_millisecond in (1, 1_000, 1_000_000):
        if 1e11 <= abs(number) / per_millisecond < 1e14:
            return int(number) // per_millisecond
    raise ValueError("is too small or too large for Unix seconds or milliseconds")


def _from_words(text: str, context: _Context) -> int:
    try:
        moment = datetime.fromisoformat(text) if _ISO.fullmatch(text) else None
    except ValueError:
        raise ValueError("is not a real date and time") from None
    return _as_time(moment, context) if moment else _parse_loosely(text, context)


def _as_time(moment: datetime, context: _Context) -> int:
    if moment.tzinfo is not None:
        return as_time(moment)
    zone = context.zone
    first = moment.replace(tzinfo=ZoneInfo(zone))
    # A bare date means the start of its day, even where the clocks change at midnight.
    is_midnight = moment.time() == datetime.min.time()
    is_unclear = first.utcoffset() != first.replace(fold=1).utcoffset()
    if is_unclear and not is_midnight and not context.is_lenient:
        raise ValueError(f"is skipped or repeated as the clocks change in {zone}; add its offset")
    return as_time(first)


def _parse_loosely(text: str, context: _Context) -> int:
    if _SHORT_COMPACT.match(text):
        raise ValueError(_UNCLEAR_DIGITS)
    text = " ".join(text.split())
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    if (named := _NAMED_ZONE.search(text)) and (zone := _zone_names().get(named[1].lower())):
        text, context = text[: named.start()], replace(context, zone=zone)
    try:
        return _as_time(_from_english(_WEEKDAY.sub("", text), context), context)
    except ValueError:
        if not (readings := date_words.translations(text, context.language)):
            raise
    if len(readings) > 1:
        raise ValueError("means different times in different languages; write it as year-month-day")
    return _as_time(_from_english(readings.pop(), context), context)


def _from_english(text: str, context: _Context) -> datetime:
    text = _NUMERIC_DATE.sub(_year_first, text)
    is_lenient = context.is_lenient or bool(_RFC_822_IN_CST.fullmatch(text))

    def zone(name: str | None, seconds: int | None) -> tzinfo | None:
        if seconds is not None:
            return timezone(timedelta(seconds=seconds))
        return zones.meaning(name, context.zone, context.language, is_lenient) if name else None

    try:
        # dateutil fills gaps from a default, so a gap shows as a difference between two.
        one, other = (parser.parse(text, default=day, tzinfos=zone) for day in _UNLIKE_DEFAULTS)
    except zones.UnclearZoneError as error:
        raise ValueError(f"has the unclear zone {error}; write an offset such as +01:00") from None
    except (ValueError, ArithmeticError):
        raise ValueError("is not a time such as 2024-03-30T18:05:00Z") from None
    if one != other:
        raise ValueError("lacks a year, a month or a day")
    return one


def _year_first(date: re.Match[str]) -> str:
    first, mark, second, year = int(date[1]), date[2], int(date[3]), date[4]
    if len(year) == 2:
        if mark == "-":
            raise ValueError("has no clear year; write all four digits")
        year = ("20" if year < "69" else "19") + year
    # Those who write dates with dots put the day first.
    if mark == "." or first > 12 or first == second:
        return f"{year}-{second:02}-{first:02}"
    if second > 12:
        return f"{year}-{first:02}-{second:02}"
    raise ValueError("could have the day or the month first; write it as year-month-day")
