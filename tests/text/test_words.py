import pytest

from newsrec.text.index.terms import count_terms
from newsrec.text.language.detection import language_of
from newsrec.text.language.folding import normalise
from newsrec.text.language.stems import stems
from newsrec.text.language.words import clauses, words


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


def test_a_japanese_headline_without_kana_is_not_split_as_chinese():
    assert stems("日米首脳会談", "ja")[-2:] == ["首脳", "会談"]


def test_a_pile_of_marks_is_cut_short_since_sorting_it_takes_quadratic_time():
    assert len(normalise("a" + "\u0301\u0316" * 1000)) < 40


def test_punctuation_ends_a_clause() -> None:
    assert clauses("New York, Los Angeles") == [["New", "York"], ["Los", "Angeles"]]


def test_a_placeholder_has_no_terms() -> None:
    assert [len(count_terms(title, "")) for title in ("Article 74043", "Budget vote")] == [0, 2]


def test_a_word_keeps_its_spelling_but_not_what_is_joined_to_it():
    assert clauses("O'Brien’s U.S. trip: l’école") == [["O'Brien", "U.S.", "trip"], ["école"]]


def test_marks_that_make_another_letter_are_kept():
    assert len(set(words("мой мои ガス カス काम कम ข้าว ขาว"))) == 8


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "ferry Ferries ferry’s"),
        ("pt", "eleição eleições"),
        ("pt", "hospital hospitais"),
        ("pt", "imóvel imóveis"),
        ("pt", "homem homens"),
        ("tr", "IRMAK ırmaklar"),
        ("uk", "місто міста"),
        ("", "제주도 제주도를 제주도에서는"),
        ("", "وزير الوزير والوزير"),
        ("", "ממשלה הממשלה לממשלות"),
    ],
)
def test_a_words_forms_have_one_stem(language, text):
    assert len(set(stems(text, language))) == 1


@pytest.mark.parametrize(
    ("fields", "language"),
    [
        ({"title": "The ferry is late", "language": "pt_BR"}, "pt"),
        ({"title": "El ayuntamiento aprueba los presupuestos", "language": "Spanish"}, "es"),
        ({"title": "首相訪米", "language": "JP"}, "ja"),
        ({"body": "Городской совет утвердил новый бюджет. " * 6, "language": "en-US"}, "ru"),
        ({"title": "ПАРЛАМЕНТ ПРИНЯЛ НОВЫЙ ЗАКОН"}, "ru"),
        ({"title": "武汉电车恢复运行"}, "zh"),
        ({"title": "東京で地震"}, "ja"),
        ({"title": "2024 \ud800"}, ""),
    ],
)
def test_a_language_is_stated_or_else_detected(fields, language):
    assert language_of(fields) == language
