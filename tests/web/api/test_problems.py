"""Every error is a problem document that says what to change."""

import pytest

from newsrec.web.api.base import BODY_BYTES

READ = {"reader_id": "ann", "article_id": "a", "type": "read"}


def problem(answer, status):
    document = answer.json()
    assert answer.status_code == document["status"] == status, document
    assert answer.headers["Content-Type"] == "application/problem+json"
    assert answer.headers["Cache-Control"] == "no-store"
    assert document["type"] and document["title"] and document["detail"]
    return document


def test_a_missing_key_is_a_problem(site):
    assert "Bearer" in problem(site.http.get("/hot", headers={"Authorization": ""}), 401)["detail"]


def test_an_unknown_route_article_or_reader_is_not_found(site):
    for path in ("/nothing", "/hot/", "/articles/a/b", "/articles/a", "/readers/ann"):
        problem(site.http.get(path), 404)
    problem(site.http.delete("/articles/a"), 404)


def test_a_wrong_method_is_told_the_right_ones(site):
    answer = site.http.post("/articles/a")
    problem(answer, 405)
    assert answer.headers["Allow"] == "GET, PUT, DELETE"


def test_the_description_of_the_api_has_problems_too(site):
    problem(site.http.post("/schema"), 405)
    problem(site.http.get("/docs", headers={"Accept": "text/csv"}), 406)


def test_too_many_options_are_told_the_limit(site):
    assert "1,000" in problem(site.http.get("/hot?" + "&tag=a" * 1001), 400)["detail"]


def test_a_head_request_uses_up_no_page(site):
    assert site.http.head("/readers/ann/recommended").status_code == 405


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        (READ | {"type": "click"}, "type"),
        (READ | {"time": "teatime"}, "time"),
        (READ | {"reader_id": ["ann"]}, "reader_id"),
        (READ | {"article_id": " "}, "article_id"),
        ({"reader_id": "ann", "type": "read"}, "article_id"),
        ("read", None),
        (None, None),
    ],
)
def test_a_bad_event_refuses_the_whole_list_by_position(site, bad, field):
    document = problem(site.http.post("/events", json=[READ, READ, bad]), 400)
    assert [(fault["position"], fault.get("field")) for fault in document["errors"]] == [(2, field)]
    assert "position 2" in document["detail"]
    assert site.http.get("/readers/ann").status_code == 404


def test_a_body_of_the_wrong_shape_is_refused(site):
    routes = ("POST /events", "PUT /articles/a", "PUT /readers/a", "POST /readers/a/merge")
    for route in routes:
        for body in (b"", b"{", b"null", b"7", b'"text"', b"\xff", b"[[]]"):
            document = problem(site.http.request(*route.split(), content=body), 400)
            assert "position" not in document["detail"] or route == "POST /events"


def test_a_bad_field_is_named(site):
    for path, body, field in [
        ("/articles/a", {}, "title"),
        ("/articles/a", {"title": "x" * 1001}, "title"),
        ("/articles/a", {"title": "x", "url": "javascript:void(0)"}, "url"),
        ("/articles/a", {"title": "x", "extra": {"long": "x" * 5000}}, "extra"),
        ("/readers/a", {"age": -1}, "age"),
        ("/readers/a", {"age": True}, "age"),
    ]:
        [fault] = problem(site.http.put(path, json=body), 400)["errors"]
        assert fault["field"] == field


def test_a_bad_option_is_named(site):
    options = "limit=0 limit=101 limit=ten max_age_hours=-1 max_age_hours=nan peek=maybe device=%00"
    for option in options.split():
        [fault] = problem(site.http.get(f"/readers/ann/hot?{option}"), 400)["errors"]
        assert fault["field"] == option.partition("=")[0]


def test_an_id_that_could_not_be_stored_is_refused(site):
    for id in ("%00", "%FF", "%20padded", "x" * 257):
        [fault] = problem(site.http.get(f"/readers/{id}/hot"), 400)["errors"]
        assert fault["field"] == "id"


def test_a_thousand_events_are_taken_and_more_are_too_many(site):
    assert site.send(*[READ] * 1000)["added"] == 1000
    assert "1,000" in problem(site.http.post("/events", json=[READ] * 1001), 413)["detail"]


def test_a_body_past_the_limit_is_too_large(site):
    problem(site.http.put("/articles/a", content=b" " * (BODY_BYTES + 1)), 413)
