"""Says what the abbreviation of a time zone, such as AEDT or IST, stands for."""

from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

_BY_HOURS = {
    -10: "HST", -9: "AKST HDT", -8: "AKDT PST", -7: "MST PDT", -6: "CST MDT", -5: "CDT COT EST PET",
    -4: "AST BOT CLT EDT VET", -3.5: "NST", -3: "ADT ART BRT CLST UYT", -2.5: "NDT", -2: "BRST",
    0: "GMT UT UTC WET", 1: "BST CET MET MEZ WAT WEST",
    2: "CAT CEDT CEST EET MEST MESZ SAST", 3: "EAT EEST IDT MSK TRT", 3.5: "IRST",
    4: "AZT GET GST MSD", 4.5: "AFT IRDT", 5: "PKT UZT", 5.5: "IST SLST", 5.75: "NPT", 6.5: "MMT",
    7: "ICT WIB", 8: "AWST HKT MYT PHT SGT WITA", 9: "JST KST WIT", 9.5: "ACST",
    10: "AEST PGT", 10.5: "ACDT", 11: "AEDT", 12: "FJT NZST", 13: "NZDT",
}  # fmt: skip
_HOURS = {name: hours for hours, names in _BY_HOURS.items() for name in names.split()}
# These follow daylight saving.
_REGIONS = {
    "AT": "America/Halifax",
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}
# The other meanings of a name, each with the zones, languages and countries that point to it.
_ELSEWHERE: dict[str, dict[float, str]] = {
    "AST": {3: "Asia/Baghdad Asia/Bahrain Asia/Kuwait Asia/Qatar Asia/Riyadh ar BH IQ KW QA SA"},
    "BST": {6: "Asia/Dhaka bn BD"},
    "CDT": {-4: "CU"},
    "CST": {8: "Asia/Hong_Kong zh CN MO TW", -5: "CU"},
    "IST": {2: "he iw IL", 1: "ga IE"},
    "PST": {8: "fil tl PH", 5: "Asia/Karachi ur PK"},
}
# With nothing to point to one meaning, these are too often the other to be read as the usual one.
_UNCLEAR = {"AST", "BST", "CST", "IST"}
# A winter's day and a summer's, to learn the abbreviations of a zone.
_SEASONS = (datetime.fromisoformat("2025-01-01"), datetime.fromisoformat("2025-07-01"))


class UnclearZoneError(Exception):
    """The error for an abbreviation that is unknown, or has meanings that nothing chooses among."""


def meaning(name: str, zone: str, language: str, is_lenient: bool) -> tzinfo:
    """Returns what an abbreviation means to someone in `zone` who writes in `language`.

    If neither settles an unclear one, `is_lenient` takes its usual meaning.
    """
    if (hours := _local_hours(name, zone, language)) is not None:
        return timezone(timedelta(hours=hours))
    if name in _REGIONS:
        return ZoneInfo(_REGIONS[name])
    if name not in _HOURS or (name in _UNCLEAR and not is_lenient):
        raise UnclearZoneError(name)
    return timezone(timedelta(hours=_HOURS[name]))


def _local_hours(name: str, zone: str, language: str) -> float | None:
    for day in _SEASONS:
        local = day.replace(tzinfo=ZoneInfo(zone))
        if local.tzname() == name:
            return (local.utcoffset() or timedelta()) / timedelta(hours=1)
    tongue, *rest = language.replace("_", "-").split("-")
    hints = {zone, tongue.lower(), *map(str.upper, rest)}
    others = _ELSEWHERE.get(name, {}).items()
    return next((hours for hours, places in others if hints.intersection(places.split())), None)
