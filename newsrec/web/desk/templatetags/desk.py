"""The template filters that format figures and times on the desk."""

from datetime import datetime
from typing import Any

import orjson
from django import template
from django.contrib.admin import ModelAdmin
from django.contrib.admin.utils import display_for_field, lookup_field
from django.db.models import Model
from django.utils.html import format_html
from django.utils.timesince import timesince
from django.utils.timezone import make_aware

from newsrec.base import clock
from newsrec.base.time import as_datetime, as_time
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
def exactly(time: int | str | datetime | None) -> str:
    """Formats milliseconds, ISO 8601 with an offset, or a datetime, in the site's zone."""
    return NOTHING if time is None or time == "" else f"{_moment(time):%-d %b %Y, %H:%M:%S %Z}"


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
        case datetime():  # a form gives a local one with no zone
            return exactly(value if value.tzinfo else make_aware(value))
        case dict():
            return orjson.dumps(value).decode()
    return str(value)


@register.filter
def cells_in(record: Model, listing: "ModelAdmin[Any]") -> list[str]:
    """Returns a record's value in each column of one of the admin's lists."""
    found = (lookup_field(name, record, listing) for name in listing.list_display)
    return [
        display_for_field(value, field, NOTHING) if field else value for field, _, value in found
    ]


def _moment(time: int | str | datetime) -> datetime:
    moment = datetime.fromisoformat(time) if isinstance(time, str) else time
    return as_datetime(as_time(moment) if isinstance(moment, datetime) else moment)
