"""Every pattern of the site's URLs checks who is asking, or is named here as open.

The desk's are in `tests/web/desk/test_every_route.py`, and keys' roles in
`tests/web/api/test_access.py`.
"""

import re

import pytest
from django.urls import get_resolver

from tests.web.app.readers import Reader

METHODS = ("GET", "PUT", "POST", "DELETE")
# They hold nothing of a site's. "/api/v1/" answers 404 to what is no route.
OPEN = {"/healthz", "/readyz", "/api/v1/schema", "/api/v1/docs", "/api/v1/widget.js", "/api/v1/"}
OPEN |= {"/favicon.ico"}
# A picture is for anyone who has its address, as `test_pictures.py` of the desk shows.
OPEN |= {"/api/v1/pictures/1.jpg"}
FOR_CRAWLERS = {"/", "/hot", "/explore", "/search", "/sections", "/sections/1", "/articles/1"}


def paths_in(patterns, prefix="/"):
    for each in patterns:
        path = prefix + re.sub(r"<.*?>", "1", str(each.pattern))
        yield from paths_in(each.url_patterns, path) if hasattr(each, "url_patterns") else [path]


def paths_of(check):
    """Whatever is under none of these prefixes is held to the app's check."""
    checks = {"/api/v1/reader-feeds/": "address", "/api/": "key", "/metrics": "key"}
    checks |= {"/desk/": "desk", "/highlights/": "link"}
    found = [
        path
        for path in set(paths_in(get_resolver().url_patterns)) - OPEN
        if check == next((checks[start] for start in checks if path.startswith(start)), "app")
    ]
    assert found
    return sorted(found)


def test_with_no_key_no_method_of_any_route_of_the_api_answers(site):
    del site.http.headers["Authorization"]
    for path in paths_of("key"):
        for method in METHODS:
            assert site.http.request(method, f"http://127.0.0.1{path}").status_code == 401, path


def test_a_readers_feed_opens_only_at_its_own_address_even_with_a_key(site):
    site.http.post("/readers/1/feeds").raise_for_status()
    for path in paths_of("address"):
        answers = [site.http.request(method, f"http://127.0.0.1{path}") for method in METHODS]
        assert [answer.status_code for answer in answers] == [404, 405, 405, 405], path


def test_the_app_takes_no_post_that_another_site_made(site):
    reader = Reader()
    reader.open("/")
    for path in paths_of("app"):
        assert reader.client.post(path).status_code in (403, 405), path


def test_a_crawler_gets_only_the_pages_that_are_everyones(site):
    crawler = Reader(user_agent="Googlebot/2.1")
    answers = {path: crawler.client.get(path) for path in paths_of("app")}
    turned_away = {
        path
        for path, got in answers.items()
        if got.status_code == 405 or got.get("Location") == "/"
    }
    assert answers.keys() - turned_away == FOR_CRAWLERS


@pytest.mark.slow
def test_a_stranger_sees_nothing_of_another_readers(site):
    site.stock(1)
    ann = Reader()
    ann.sign_up()
    ann.read("a000")
    private = re.compile(f"ann@example.com|{ann.id}")

    def telling(reader):
        return [path for path in paths_of("app") if private.search(reader.client.get(path).text)]

    assert "/you/download" in telling(ann)
    assert telling(Reader()) == []


def test_a_mails_link_without_its_secret_does_nothing(site):
    site.http.put("/readers/1/highlights", json={"email": "ann@example.com"}).raise_for_status()
    for path in paths_of("link"):
        for ask in (Reader().client.get, Reader().client.post):
            answer = ask(path)
            assert answer.status_code != 302 and "ann@" not in answer.text, path
    assert site.get("/readers/1/highlights")["confirmed"] is False
