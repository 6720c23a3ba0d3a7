import pytest

from newsrec.text.terms import count_terms
from newsrec.text.words import clauses, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Straße, ＡＢＣ!", ["strasse", "abc"]),
        ("भारत सरकार", ["भारत", "सरकार"]),
        ("北京举办NBA比赛", ["北京", "举办", "nba", "比赛"]),
        ("東京都でテニスをする", ["東京", "都", "テニス"]),
        ("🙂 … \ud800", []),
    ],
)
def test_words_are_found_in_any_script(text: str, expected: list[str]) -> None:
    assert words(text) == expected


def test_a_thai_word_is_found_inside_a_sentence() -> None:
    assert "รัฐบาล" in words("วันนี้รัฐบาลประกาศนโยบาย")


def test_punctuation_ends_a_clause() -> None:
    assert clauses("New York, Los Angeles") == [["New", "York"], ["Los", "Angeles"]]


def test_a_placeholder_has_no_terms() -> None:
    assert [len(count_terms(title, "")) for title in ("Article 74043", "Budget vote")] == [0, 2]
