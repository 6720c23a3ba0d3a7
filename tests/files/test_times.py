import pytest

from newsrec.base.time import format_time
from newsrec.files.times import likeliest_time, parse_time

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
        "Sat Mar 30 2024 19:05:00 GMT+0100 (Mitteleuropäische Normalzeit)",
        "2024-03-30 19:05:00 +0100 CET",
        "2024-03-30 19:05 CET+0100",
        "2024-03-30 19:05 Europe/Paris",
        "2024-03-31 05:05 (AEDT)",
        "Sun, 31 Mar 2024 07:05:00 NZDT",
        "Sun, 31 Mar 2024 04:35:00 ACDT",
        "Sat, 30 Mar 2024 12:05:00 CST",
        "Satur, 30 Mar 2024 13:05:00 est",
        "March 30, 2024 14:05 PM ET",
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
        ("Sat, 30 Mar 2024 18:05:00 IST", "unclear zone IST"),
        ("2024-03-30 18:05 (XYZ)", "unclear zone XYZ"),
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


@pytest.mark.slow
def test_dates_are_read_in_other_languages_but_never_guessed() -> None:
    spellings = (
        "sab, 30 mar 2024 19:05:00 +0100",
        "Sa, 30 Mär 2024 19:05:00 MEZ",
        "am 30. März 2024 um 18:05 Uhr",
        "samedi 30 mars 2024 à 18h05",
        "30 de marzo de 2024 a las 6:05 p. m.",
        "30 марта 2024 г., 21:05 MSK",
        "2024. március 30. 18:05",
        "السبت, 30 مارس 2024 21:05:00 +0300",
        "2024-03-30 오후 6:05:00",
        "2024年3月30日(土) 18時05分",
    )
    assert {each: parse_time(each) for each in spellings} == dict.fromkeys(spellings, EVENING)
    assert parse_time("mar, 15 dic 2026") == parse_time("2026-12-15")
    assert parse_time("am 1. Mai 2024 um 12:30") == parse_time("2024-05-01 12:30")
    for unclear in ("marzo 2024", "30 marzo", "avant le 30 mars 2024", "30 มีนาคม 2567"):
        with pytest.raises(ValueError, match="is not a time"):
            parse_time(unclear)
    with pytest.raises(ValueError, match="different languages"):
        parse_time("15 listopada 2024")
    assert likeliest_time("15 listopada 2024", "UTC", "pl") == parse_time("2024-11-15")
    assert likeliest_time("15 listopada 2024", "UTC", "hr-HR") == parse_time("2024-10-15")


@pytest.mark.parametrize(
    ("name", "zone", "language", "offset"),
    [
        ("IST", "UTC", "", "+05:30"),
        ("IST", "Europe/Dublin", "en", "+01:00"),
        ("IST", "UTC", "he", "+02:00"),
        ("CST", "UTC", "en", "-06:00"),
        ("CST", "UTC", "zh-CN", "+08:00"),
        ("CST", "America/Chicago", "zh", "-06:00"),
        ("BST", "UTC", "", "+01:00"),
        ("BST", "Asia/Dhaka", "en", "+06:00"),
        ("PST", "UTC", "en_PH", "+08:00"),
    ],
)
def test_an_unclear_zone_is_the_writers_or_else_the_usual_one(name, zone, language, offset):
    time = likeliest_time(f"Sat, 30 Mar 2024 18:05:00 {name}", zone, language)
    assert time == parse_time(f"2024-03-30T18:05{offset}")


def test_the_zone_of_a_file_settles_an_unclear_one() -> None:
    assert parse_time("2024-03-31 02:05 CST", "Asia/Shanghai") == EVENING


def test_the_likeliest_of_a_repeated_hour_is_the_first() -> None:
    assert likeliest_time("2024-10-27 02:30", "Europe/Paris") == parse_time("2024-10-27T00:30Z")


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
