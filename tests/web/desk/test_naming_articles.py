"""Every field that takes an article takes its id, its address or its headline."""

import pytest

from newsrec.models import StoredRule
from newsrec.storage import articles, mongo
from tests.web.desk.staff import Person, number_of, words_of

HEADLINE = "The mayor’s tram, at last"


@pytest.fixture
def tram(site):
    site.publish("tram", title=HEADLINE, url="https://news.example/city/tram", editions=["North"])
    site.publish("cup", title="Cup final")
    site.settle()


def test_an_article_is_found_by_any_of_its_names(tram, eve):
    for name in (
        *("tram", HEADLINE, " the mayor's tram at last "),
        *("http://www.news.example/city/tram/?utm_source=x", "news.example/city/tram"),
        f"http://127.0.0.1/articles/{number_of('tram')}",
        f"http://127.0.0.1/desk/articles/{number_of('tram')}/",
    ):
        assert eve.get("why/", article=name).context["row"].article.id == "tram", name
    for name in ("The mayor", "http://[", "/articles/999999", "https://news.example/"):
        assert "No article has this id, address or headline" in eve.reads("why/", article=name)


def test_every_field_takes_a_headline(site, tram, eve):
    assert eve.lists(q="https://news.example/city/tram") == ["tram"]
    eve.post("rules/new/", action="pin", name="top", articles=f"{HEADLINE}\ntram\ncup-final")
    assert StoredRule.objects.get().articles == ["tram", "cup-final"]
    eve.post(f"articles/{number_of('cup')}/regroup/", bond="story", other=HEADLINE)
    site.settle()
    answer = eve.get(f"articles/{number_of('cup')}/")
    assert [row.article.id for row in answer.context["story"]["rows"]] == ["tram"]


def test_a_shared_headline_asks_for_the_id_and_names_no_other_editions_article(site, tram, eve):
    site.publish("again", title=HEADLINE, editions=["South"])
    site.settle()
    for words in (
        eve.reads("why/", article=HEADLINE),
        words_of(eve.post("rules/new/", action="pin", name="top", articles=HEADLINE)),
    ):
        assert "Several articles match" in words
        assert "again (of " in words and "tram (of " in words
    southerner = Person("sam", "editor", editions=["South"])
    assert southerner.get("why/", article=HEADLINE).context["row"].article.id == "again"


def test_a_headline_is_found_without_reading_every_article(tram):
    either = {"$or": [{name: HEADLINE} for name in mongo.HEADLINES]}
    plan = articles.collection().find(either, collation=mongo.AS_TYPED).explain()
    assert plan["executionStats"]["totalDocsExamined"] == 1
