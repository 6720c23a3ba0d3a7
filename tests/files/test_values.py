import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsrec.articles.fields import ARTICLES
from newsrec.files.columns import EVENTS, READERS, Column
from newsrec.files.frames import convert
from newsrec.files.spelling import Spelling
from newsrec.files.values import are_plain, clean


@pytest.mark.parametrize(
    ("column", "value", "stored"),
    [
        (ARTICLES["id"], " 007 ", "007"),
        (ARTICLES["id"], 7.0, "7"),
        (ARTICLES["id"], "urn:news/7", "urn:news/7"),
        (ARTICLES["body"], "  Indented.\n", "  Indented.\n"),
        (ARTICLES["summary"], "  ", None),
        (ARTICLES["url"], "/news/1?page=2", "/news/1?page=2"),
        (ARTICLES["url"], "HTTPS://example.org", "HTTPS://example.org"),
        (ARTICLES["score"], "1,5", 1.5),
        (ARTICLES["score"], "1.234,5", 1234.5),
        (ARTICLES["score"], "1,234.5", 1234.5),
        (ARTICLES["score"], "−1 234", -1234),
        (ARTICLES["score"], "N/A", None),
        (ARTICLES["tags"], "a, b,", ["a", "b"]),
        (ARTICLES["tags"], "Paris, Texas|film", ["Paris, Texas", "film"]),
        (ARTICLES["tags"], "['a', 'b']", ["a", "b"]),
        (ARTICLES["tags"], "[video], sport", ["[video]", "sport"]),
        (ARTICLES["tags"], ["a,b", 7], ["a,b", "7"]),
        (ARTICLES["extra"], '{ "paid": true }', '{"paid":true}'),
        (EVENTS["type"], "Like", "like"),
        (EVENTS["position"], "0", 0),
        (READERS["age"], "34.0", 34),
        (READERS["gender"], "F", "female"),
        (READERS["gender"], "男", "male"),
        (READERS["gender"], "Non-binary", "non-binary"),
        (READERS["region"], "NA", "NA"),
        (READERS["timezone"], "europe/paris", "Europe/Paris"),
    ],
)
def test_a_value_is_stored_in_one_spelling(column: Column, value: object, stored: object) -> None:
    assert clean(column, value) == stored


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        (ARTICLES["id"], " ", "is empty"),
        (ARTICLES["id"], "a" * 257, "257 characters; the limit is 256"),
        (ARTICLES["id"], "a\nb", "line break"),
        (ARTICLES["id"], "1.23457E+17", "rounded number"),
        (ARTICLES["id"], 1.2345678901234568e17, "rounded number"),
        (ARTICLES["title"], "a\x00b", "NUL"),
        (ARTICLES["title"], "a\ud800", "broken character"),
        (ARTICLES["url"], "javascript:alert(1)", "neither an http"),
        (ARTICLES["url"], "//example.org", "neither an http"),
        (ARTICLES["url"], "/\\example.org", "neither an http"),
        (ARTICLES["score"], "1,234", "fraction or thousands"),
        (ARTICLES["score"], "1e999", "not a number"),
        (ARTICLES["score"], True, "not a number"),
        (ARTICLES["tags"], '["a", "b"', "not a complete JSON list"),
        (ARTICLES["tags"], [{"name": "a"}], "not a plain list"),
        (ARTICLES["tags"], ["a"] * 201, "201 items"),
        (ARTICLES["extra"], "{paid}", "not valid JSON"),
        (ARTICLES["extra"], {"a": "é" * 2048}, "bytes of JSON"),
        (EVENTS["type"], "click", "not one of impression, read"),
        (EVENTS["dwell_seconds"], -1, "below 0"),
        (READERS["age"], 1990, "above 130"),
        (READERS["age"], 3.5, "not a whole number"),
        (READERS["email"], "ann@home", "not an e-mail"),
        (READERS["timezone"], "Mars/Olympus", "not a time zone"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(column: Column, value: object, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        clean(column, value)


NEARLY_TIMES = (
    r"(0999|1969|2024)-(0?3|10|13)-(1|27|31)[T ](0?2|23|24):(30|60)(:(00|60)(\.[0-9]{1,10})?)?"
    r"(Z|[+-](05|25)(:?(30|99))?)?|[0-9]{7,15}"
)
NEARLY_NUMBERS = r"[ +-]?[0-9]{0,4}[.,]?[0-9]{0,4}(E\+1)?"


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        (EVENTS["time"], st.from_regex(NEARLY_TIMES, fullmatch=True)),
        (EVENTS["dwell_seconds"], st.from_regex(NEARLY_NUMBERS, fullmatch=True)),
        (EVENTS["position"], st.from_regex(NEARLY_NUMBERS, fullmatch=True)),
        (EVENTS["reader_id"], st.text("a1E+ \n\x00\x1f\x85\u3000", max_size=4)),
        (EVENTS["region"], st.text("a \n\x00\x1f\x85\u3000", max_size=3)),
    ],
)
@settings(max_examples=10, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_a_whole_column_converts_as_each_value_would(
    column: Column, cell: st.SearchStrategy[str], data: st.DataObject
) -> None:
    texts = data.draw(st.lists(st.none() | cell, min_size=20, max_size=20))

    values, causes = convert(pl.Series(texts, dtype=pl.String), column, Spelling(), "Europe/Paris")

    for place, text in enumerate(texts):
        if place in causes:
            with pytest.raises(ValueError, match=r"."):
                clean(column, text, zone="Europe/Paris")
        else:
            assert values[place] == clean(column, text, zone="Europe/Paris"), text


@pytest.mark.parametrize(
    ("name", "plain", "odd"),
    [
        ("id", "a-1.5e3:/_", ["", " a", "a\n", "1e+5", "é", "a" * 257, 7, None]),
        ("time", 1_800_000_000_000, [1_800_000_000, 202_612_261_200, 10**15, "1", True, None]),
    ],
)
def test_only_values_that_cleaning_leaves_alone_are_plain(name, plain, odd):
    column = EVENTS[name]
    assert are_plain(column, [plain, plain])
    assert clean(column, plain) == plain
    assert [value for value in odd if are_plain(column, [plain, value])] == []
