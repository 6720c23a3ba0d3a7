from redis import ConnectionError

from newsrec.base import clock
from newsrec.storage import related_lists
from newsrec_core.time import HOUR
from tests.related.newsroom import publish_topics, related, take_turn, topics_of
from tests.text.prose import prose


def test_a_list_is_on_the_subject_and_without_the_article(site):
    publish_topics()
    take_turn(site)
    assert sorted(related(site, "sport0", limit=7)) == [f"sport{n}" for n in range(1, 8)]
    assert len(related(site, "sport0")) == 10
    assert len(related(site, "sport0", limit=100)) == 23


def test_what_changed_since_the_list_was_stored_is_left_out(site):
    publish_topics(each=7)
    take_turn(site)
    site.http.delete("/articles/sport1")
    site.publish("sport2", expires_at=clock.now() - HOUR)
    site.publish("sport3", published_at=clock.now() + HOUR)
    site.publish("sport4", body=prose(0, "sport"))
    site.publish("sport6", body=prose(5, "sport"))
    site.settle()
    sport = [id for id in related(site, "sport0", limit=100) if id.startswith("sport")]
    assert sport in (["sport5"], ["sport6"])


def test_a_reader_is_spared_what_they_read_and_its_copies(site):
    publish_topics(each=4)
    site.publish("wire", body=prose(1, "sport"))
    site.send(("ann", "wire", "read"), ("ann", "sport2", "read"))
    take_turn(site)
    for name in ("reader_id", "reader"):
        shown = related(site, "sport0", limit=100, **{name: "ann"})
        assert (shown[0], topics_of(shown[1:])) == ("sport3", {"money", "arts"})


def test_without_a_stored_list_the_category_comes_first_then_the_newest(site):
    for time, (id, category) in enumerate([("a", "x"), ("b", "x"), ("c", "y"), ("d", "y")]):
        site.publish(id, category=category, published_at=f"2020-01-0{time + 1}")
    site.settle()
    site.publish("unseen by the web process", category="X")
    assert related(site, "unseen by the web process") == ["b", "a", "d", "c"]


def test_text_neighbours_serve_while_redis_is_down(site, monkeypatch):
    def refuse(number):
        raise ConnectionError

    publish_topics()
    take_turn(site)
    monkeypatch.setattr(related_lists, "load", refuse)
    assert topics_of(related(site, "arts0", limit=7, reader_id="ann")) == {"arts"}
    assert site.http.get("/articles/arts0/related").json()["degraded"] is True


def test_an_unknown_or_withdrawn_article_and_bad_options_are_refused(site):
    site.publish("here")
    site.publish("gone")
    site.http.delete("/articles/gone")
    site.settle()
    asked = ["never/related", "gone/related", "here/related?limit=0"]
    asked += [f"here/related?reader_id={'x' * 300}"]
    assert [site.http.get(f"/articles/{a}").status_code for a in asked] == [404, 404, 400, 400]


def test_the_route_is_in_the_openapi_document(site):
    paths = site.http.get("/schema").json()["paths"]
    [route] = [paths[path] for path in paths if path.endswith("/articles/{id}/related")]
    assert {"limit", "reader_id"} <= {each["name"] for each in route["get"]["parameters"]}
