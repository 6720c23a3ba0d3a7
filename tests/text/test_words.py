import pytest

from newsrec.text.terms import Terms, count_terms
from newsrec.text.words import clauses, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Straße, ＡＢＣ!", ["strasse", "abc"]),
        ("भारत सरकार", ["भारत", "सरकार"]),
        ("北京举办NBA比赛", ["北京", "举办", "nba", "比赛"]),
        ("東京都でテニスをする", ["東京", "京都", "テニス", "をする"]),
        ("🙂 … \ud800", []),
    ],
)
def test_words_are_found_in_any_script(text: str, expected: list[str]) -> None:
    assert words(text) == expected


def test_a_thai_word_is_found_inside_a_sentence() -> None:
    assert set(words("รัฐบาล")) < set(words("วันนี้รัฐบาลประกาศนโยบาย"))


def test_punctuation_ends_a_clause() -> None:
    assert clauses("New York, Los Angeles") == [["New", "York"], ["Los", "Angeles"]]


@pytest.mark.parametrize("body", ["", "Word " * 300 + "and New York"])
def test_terms_survive_storage(body: str) -> None:
    terms = count_terms("", body)
    stored = Terms.from_bytes(terms.to_bytes())
    assert stored.words.tolist() == terms.words.tolist()
    assert stored.counts.tolist() == terms.counts.tolist()
    assert stored.pairs.tolist() == terms.pairs.tolist()
