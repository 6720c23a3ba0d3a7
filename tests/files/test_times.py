import pytest

from newsrec.base.time import format_time
from newsrec.files.times import parse_time

EVENING = 1_711_821_900_000  # 2024-03-30T18:05:00Z


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-30T18:05:00Z",
        "2024-03-30t18:05:00z",
        "2024-03-30T18:05:00.000400Z",
        "2024-03-30 20:05:00+02:00",
        "2024-03-30 13:05:00 -0500",
        "2024-03-30 18:05:00 UTC",
        "2024-03-31 02:05 GMT+8",
        "2024-03-30T19:05:00+01:00[Europe/Paris]",
        "2024-3-30 18:05:00",
        "2024/03/30 18:05",
        "2024-03-30 18.05",
        "30.03.2024 18.05.00",
        "30/03/2024 18:05",
        "3/30/24 6:05 PM",
        "30-Mar-24 18:05",
        "March 30th, 2024 at 6:05 pm",
        "Sat, 30 Mar 2024 14:05:00 EDT",
        "Sat Mar 30 2024 19:05:00 GMT+0100 (Central European Standard Time)",
        "2024年3月30日 18:05",
        "20240330180500",
        "45381.753472",
        " 1711821900 ",
        1_711_821_900,
        1_711_821_900.0,
        1_711_821_900_000,
        1_711_821_900_000_000,
    ],
)
def test_usual_spellings_are_the_same_moment(spelling: str | float) -> None:
    assert parse_time(spelling) == EVENING


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("yesterday", "is not a time"),
        ("", "is not a time"),
        ("2024-02-30", "not a real date"),
        ("2024/13/01", "is not a time"),
        ("01/02/2024", "day or the month first"),
        ("24-03-30", "no clear year"),
        ("March 2024", "lacks a year, a month or a day"),
        ("18:05", "lacks a year, a month or a day"),
        ("2024-03-30 18:05 CST", "unclear zone CST"),
        ("0001-01-01T00:00:00Z", "outside the years"),
        ("1.71182E+12", "is not a time"),
        (2024, "too small"),
        (float("nan"), "is not a time"),
        (10**30, "too large"),
    ],
)
def test_what_is_not_one_clear_moment_is_refused(spelling: str | float, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        parse_time(spelling)


def test_local_times_follow_daylight_saving() -> None:
    assert parse_time("2024-03-30 19:05", "Europe/Paris") == EVENING
    assert format_time(parse_time("2024-03-31 19:05", "Europe/Paris")) == "2024-03-31T17:05:00Z"


def test_an_offset_outranks_the_zone() -> None:
    assert parse_time("2024-03-30T18:05:00Z", "Asia/Shanghai") == EVENING


@pytest.mark.parametrize("local", ["2024-03-31 02:30", "2024-10-27 02:30"])
def test_a_skipped_or_repeated_hour_needs_an_offset(local: str) -> None:
    with pytest.raises(ValueError, match="clocks change in Europe/Paris"):
        parse_time(local, "Europe/Paris")


def test_a_day_that_skips_midnight_still_has_a_start() -> None:
    assert format_time(parse_time("2017-10-15", "America/Sao_Paulo")) == "2017-10-15T03:00:00Z"


def test_milliseconds_are_written_only_when_there_are_some() -> None:
    assert format_time(EVENING) == "2024-03-30T18:05:00Z"
    assert format_time(EVENING + 20) == "2024-03-30T18:05:00.020Z"
    assert format_time(-1) == "1969-12-31T23:59:59.999Z"
