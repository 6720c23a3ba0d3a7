"""Publishing, reading and withdrawing articles."""

from urllib.parse import quote

import pytest

from newsrec_core.time import HOUR


def test_an_article_is_read_back_as_it_was_put(site):
    fields = {
        "title": "Tide turns",
        "body": " Two\n\nparagraphs. ",
        "keywords": ["tide", "harbour, old"],
        "score": 0.5,
        "published_at": "2024-03-30T18:05:00Z",
        "extra": {"paid": [1, None]},
    }
    assert site.http.put("/articles/007", json=fields).status_code == 201
    article = site.get("/articles/007")
    assert {name: article[name] for name in ("id", *fields)} == {"id": "007", **fields}


def test_a_put_replaces_the_article_but_keeps_its_first_time(site, pass_time):
    first = site.http.put("/articles/a", json={"title": "One", "category": "city"}).json()
    pass_time(HOUR)
    answer = site.http.put("/articles/a", json={"title": "Two"})
    site.settle()
    [card] = site.page("ann")["items"]
    assert (answer.status_code, answer.json()["version"]) == (200, 2)
    assert (card["title"], card["category"]) == ("Two", None)
    assert card["published_at"] == first["published_at"]


def test_the_same_put_twice_makes_no_new_version(site):
    site.publish("a", tags=["cup"])
    site.publish("a", tags=["cup"])
    assert site.get("/articles/a")["version"] == 1


def test_a_withdrawn_article_is_gone_until_it_is_put_again(site):
    [id] = site.stock(1)
    assert [site.http.delete(f"/articles/{id}").status_code for _ in range(2)] == [204, 204]
    site.settle()
    assert (site.http.get(f"/articles/{id}").status_code, site.get("/hot")["items"]) == (404, [])
    site.publish(id)
    site.settle()
    assert site.ids("ann") == [id]


@pytest.mark.parametrize(
    "id", ["https://news.example/a?b=c#d", "a/hot", "100%", "a%2Fb", "two words+", "新闻/一"]
)
def test_an_id_may_hold_any_printable_text(site, id):
    site.publish(id)
    site.profile(id, age=30)
    site.settle()
    path = quote(id, safe="")
    assert site.get(f"/articles/{path}")["id"] == site.get(f"/readers/{path}")["id"] == id
    assert site.ids(id) == [id]
    site.send((id, id, "read"))
    assert site.ids(id) == []


def test_putting_back_what_was_read_makes_no_new_version(site):
    site.publish("tram")
    assert site.http.put("/articles/tram", json=site.get("/articles/tram")).json()["version"] == 1
