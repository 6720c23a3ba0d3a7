"""The template filters that format figures and times on the desk."""

from datetime import datetime

import orjson
from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince

from newsrec.base import clock
from newsrec.base.time import as_datetime
from newsrec.headlines.findings import as_chance, as_gain

NOTHING = "–"

register = template.Library()
register.filter("chance", as_chance)
register.filter("gain", as_gain)


@register.filter
def number(value: float | None) -> str:
    return NOTHING if value is None else f"{value:,.0f}"


@register.filter
def decimal(value: float | None) -> str:
    return NOTHING if value is None else f"{value:,.1f}"


@register.filter
def percent(share: float | None) -> str:
    return NOTHING if share is None else f"{share * 100:.1f}".removesuffix(".0") + "%"


@register.filter
def lift(share: float | None) -> str:
    return NOTHING if share is None else f"{share:+,.1%}".replace("-", "−")


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    if 0 < seconds < 10:
        return f"{seconds:.2g} s" if seconds >= 0.01 else "under 0.01 s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s".removesuffix(" 0 s") if minutes else f"{rest} s"


@register.filter
def exactly(time: int | datetime | None) -> str:
    return NOTHING if time is None else f"{_moment(time):%-d %b %Y, %H:%M:%S %Z}"


@register.filter
def ago(time: int | datetime | None) -> str:
    """Formats a time relative to now, past or future, with the exact time as a tooltip."""
    if time is None:
        return NOTHING
    moment, now = _moment(time), as_datetime(clock.now())
    gap = timesince(min(moment, now), max(moment, now), depth=1)
    words = f"{gap} ago" if moment <= now else f"in {gap}"
    if abs(now - moment).total_seconds() < 60:
        words = "just now" if moment <= now else "in a moment"
    tag = '<time datetime="{}" title="{}">{}</time>'
    return format_html(tag, moment.isoformat(), exactly(moment), words)


@register.filter
def plain(value: object) -> str:
    """Formats a stored value of any type as text."""
    match value:
        case None | "" | [] | ():
            return NOTHING
        case bool():
            return "yes" if value else "no"
        case list() | tuple():
            return ", ".join(map(plain, value))
        case dict():
            return orjson.dumps(value).decode()
    return str(value)


def _moment(time: int | datetime) -> datetime:
    return timezone.localtime(time) if isinstance(time, datetime) else as_datetime(time)
