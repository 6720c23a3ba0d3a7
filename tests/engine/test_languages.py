"""Which languages a reader gets when no filter names one."""

import pytest

from newsrec.engine import Module, hot_page, layout, recommend
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Profile, Reader
from tests.ranking.scenes import NOW, acts, signals, site

RUGBY, SPANISH, ARABIC = range(1, 21), range(21, 61), range(61, 101)
FAN = Reader("fan", acts=acts([1, 2]))


def sister_titles():
    """The English title has only rugby, and the others have all the readers and the variety."""
    snapshot = site(
        100,
        written_in=lambda n: "en" if n in RUGBY else "es" if n in SPANISH else "ar",
        category=lambda n: "rugby" if n in RUGBY else f"section {n % 5}",
    )
    snapshot.counters.add(signals([[21, 22, 61, 62]] * 30))
    return snapshot


def recommended(query):
    return recommend(query, sister_titles(), Policy())[0].articles


def hot(query):
    return hot_page(query, sister_titles(), Policy()).articles


def in_a_layout(query):
    half = {"limit": query.limit // 2}
    modules = [Module("a", options=half), Module("b", "latest", half)]
    slates = layout(modules, query, sister_titles(), Policy())
    return [article for slate in slates for article in slate.articles]


@pytest.mark.parametrize("page", [recommended, hot, in_a_layout])
@pytest.mark.parametrize(
    "query",
    [
        Query(FAN, NOW),
        Query(Reader("chose", profile=Profile(languages=("en",))), NOW),
        Query(Reader("asked"), NOW, asked_in=("en", "fi")),
    ],
    ids=lambda query: query.reader.id,
)
def test_a_reader_gets_their_language_even_if_it_is_all_one_section(page, query):
    articles = page(query)
    assert len(articles) == 10 and set(articles) <= set(RUGBY)


@pytest.mark.parametrize("page", [recommended, hot, in_a_layout])
def test_other_languages_come_only_after_the_readers_own_are_used(page):
    articles = page(Query(FAN, NOW, limit=24))
    assert len(articles) == 24 and set(articles[:18]) == set(RUGBY) - {1, 2}


def test_a_reader_of_two_languages_gets_both_and_no_third():
    articles = set(recommended(Query(FAN, NOW, limit=40, asked_in=("es",))))
    assert articles & set(RUGBY) and articles & set(SPANISH) and not articles & set(ARABIC)


def test_a_filter_overrules_the_readers_languages():
    articles = recommended(Query(FAN, NOW, labels={"language": frozenset(["ar"])}))
    assert len(articles) == 10 and set(articles) <= set(ARABIC)


def test_a_stranger_who_asks_in_none_of_the_sites_languages_gets_its_best():
    assert {21, 61} <= set(recommended(Query(Reader("new"), NOW, asked_in=("fi",))))


@pytest.mark.parametrize(
    ("count", "english", "is_main"),
    [
        (20, [20], True),
        (400, [398, 399, 400], False),
        (1200, range(11, 21), True),  # a new title beside an archive
        (1200, range(1189, 1201), True),  # a title that has been quiet of late
    ],
)
def test_a_few_stray_articles_are_no_readers_whole_page(count, english, is_main):
    snapshot = site(count, lambda n: NOW - n, written_in=lambda n: "en" if n in english else "da")

    def first(language):
        query = Query(Reader("new"), NOW, limit=1, asked_in=(language,))
        return layout([Module("top", "latest")], query, snapshot, Policy())[0].articles

    assert (first("en"), first("da")) == ([english[0] if is_main else 1], [1])
