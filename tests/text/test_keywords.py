import pytest

from tests.text.briefs import Briefs
from tests.text.prose import prose

SPANISH = [
    ("El puerto cierra en un temporal", "El temporal dejó en el puerto a los barcos de la flota."),
    ("Un museo abre en el centro", "El museo tiene una sala para los niños y otra para el cine."),
    ("La huelga para el metro", "En la huelga hay un acuerdo sobre los turnos, pero no es firme."),
]


def among_english(texts, **fields):
    briefs = Briefs(texts, **fields)
    briefs.add([("", f"The talk of the {prose(seed)}") for seed in range(40)], language="en")
    return briefs


def test_keywords_keep_phrases_whole_and_leave_out_common_words():
    bodies = ["The tariffs of the Faroe Islands. The tariffs of 2020.", "In the Faroe Islands."]
    briefs = among_english([("", body) for body in bodies], language="en")
    assert set(briefs.keywords(1)) == {"tariffs", "Faroe Islands"}


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("language", ["es-ES", None])
def test_a_few_articles_in_another_language_get_none_of_its_function_words(count, language):
    briefs = among_english(SPANISH[:count], language=language)
    assert set(briefs.keywords(1)) == {"puerto", "temporal", "cierra", "barcos", "flota"}


def test_the_forms_of_a_word_are_one_keyword_in_its_commonest_spelling():
    briefs = among_english([("Ferry Strike", "Two ferries wait. Both ferries are full.")])
    assert briefs.keywords(1)[:2] == ["ferries", "Strike"]


@pytest.mark.parametrize(
    ("body", "best"),
    [("疫苗的研发。疫苗很重要。", "疫苗"), ("태풍이 왔다. 태풍은 강했다.", "태풍")],
    ids=["Chinese", "Korean"],
)
def test_keywords_are_bare_words(body, best):
    assert among_english([("", body)]).keywords(1)[0] == best
