import numpy as np
import pytest

from newsrec.text.index.frequencies import Frequencies
from newsrec.text.index.terms import count_terms
from newsrec.text.index.text_index import TextIndex
from newsrec.text.index.weights import weigh
from newsrec.text.language.hashing import hash_words
from tests.text.briefs import Briefs
from tests.text.prose import document, newsroom, prose


def indexed(size: int, batch: int) -> TextIndex:
    index, articles = TextIndex(), newsroom(size)
    for start in range(0, size, batch):
        index.add({each.number: each.terms for each in articles[start : start + batch]})
    return index


@pytest.mark.parametrize("batch", [1, 7, 60])
def test_the_nearest_share_the_topic_however_articles_arrive(batch: int) -> None:
    index = indexed(60, batch)
    for number in range(1, 61):
        assert {other % 3 for other in list(index.graph.neighbours(number))[:5]} == {number % 3}


def test_cosines_match_brute_force() -> None:
    index = indexed(30, 30)
    vectors = []
    for terms in (each.terms for each in newsroom(30)):
        keys, weights = weigh(terms, np.zeros(2, np.bool_), index.frequencies)
        vectors.append(dict(zip(keys, weights / np.linalg.norm(weights), strict=True)))
    expected = [sum(w * other.get(term, 0) for term, w in vectors[0].items()) for other in vectors]
    np.testing.assert_allclose(index.cosines(1, range(1, 31)), expected, atol=1e-5)


def test_an_arrival_reports_every_list_that_it_changes_and_no_more_than_it_reaches() -> None:
    index = indexed(240, 240)
    before = {number: index.graph.neighbours(number) for number in range(1, 241)}
    reported = index.add({241: document(241, "sport").terms})
    changed = {number for number in before if index.graph.neighbours(number) != before[number]}
    assert changed
    assert reported == changed | {241}


def test_a_removed_article_is_nobodys_neighbour_even_once_its_place_is_reused() -> None:
    index = indexed(30, 30)
    holders = index.graph.with_neighbour([3])
    assert index.remove([3, 999]) == holders
    index.add({31: count_terms("Wholly unlike", "")})
    assert not any({3, 31} & index.graph.neighbours(number).keys() for number in holders)


def test_removing_an_article_restores_what_words_are_worth() -> None:
    index, hashes = indexed(30, 30), hash_words(["sport1", "common1"])
    before = index.frequencies.rarity(hashes, "").tolist()
    index.add({31: count_terms("sport1", "common1 common1")})
    index.remove([31])
    assert index.frequencies.rarity(hashes, "").tolist() == before


def test_an_article_without_words_has_no_neighbours() -> None:
    index = indexed(3, 3)
    index.add({4: count_terms("?!", "")})
    assert index.graph.neighbours(4) == {}


@pytest.mark.parametrize(
    "titles",
    [
        ("Bundesbahnstreik beendet", "Ernte fällt aus", "Warnstreiks bei der Bahn"),
        ("Губернатора задержали", "Матч перенесён", "Задержание вице-губернатора"),
        ("전기요금이 오른다", "대표팀 승리", "가스요금도 인상"),
    ],
    ids=["German", "Russian", "Korean"],
)
def test_headlines_are_related_by_parts_of_words(titles: tuple[str, ...]) -> None:
    briefs = Briefs([(title, "") for title in titles])
    assert (briefs.nearest(1), briefs.nearest(3)) == (3, 1)


def test_function_words_do_not_relate_a_few_articles_in_another_language() -> None:
    briefs = Briefs([("", prose(seed)) for seed in range(30)], language="en")
    titles = ["Lo que hay en el puerto", "Lo que hay en el museo", "Cierran puerto pesquero"]
    briefs.add([(title, "") for title in titles], language="es")
    assert briefs.nearest(31) == 33


def test_a_terms_count_outgrows_a_byte_and_goes_back() -> None:
    frequencies, terms = Frequencies(), newsroom(1)[0].terms
    for _ in range(300):
        frequencies.add(terms)
    assert set(frequencies.with_term(terms.words)) == {300}
    frequencies.remove(terms)
    assert set(frequencies.with_term(terms.words)) == {299}
