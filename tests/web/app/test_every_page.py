"""What holds for the app as a whole."""

import pytest

from newsrec.web.app import labels
from tests.web.app.readers import Page, Reader

PATHS = (
    *("/", "/hot", "/sections", "/sections/city", "/search?q=a000", "/articles/1", "/saved"),
    *("/history", "/following", "/you", "/you/erase", "/sign-up", "/sign-in", "/reset", "/nowhere"),
    *("/explore", "/people", "/people/follows", "/notifications"),
)


@pytest.mark.slow
def test_every_page_has_a_strict_policy_and_no_shared_cache_keeps_it(site, ann):
    site.stock(3, category="City", image_url="https://pictures.example/a.jpg")
    for path in PATHS:
        page = ann.open(path)
        policy = dict(
            part.split(" ", 1) for part in page.response["Content-Security-Policy"].split("; ")
        )
        del policy["img-src"]
        assert policy["default-src"] == "'none'"
        assert set(policy.values()) == {"'none'", "'self'"}
        assert page.all("style") == page.all("*[@style]") == []
        assert all(script.get("src").startswith("/static/") for script in page.all("script"))
        assert page.response["Cache-Control"] in ("no-store", "private, no-cache")


def test_with_the_app_off_its_pages_are_gone_and_the_api_stays(site, ann, configure):
    site.stock(3, category="City")
    configure(app=False)
    assert {ann.open(path).status for path in PATHS} == {404}
    assert (ann.client.post("/seen").status_code, ann.client.cookies) == (404, {})
    assert len(site.ids("ann")) == 3


def test_the_icon_is_where_browsers_look_for_it_even_with_the_app_off(ann, configure):
    configure(app=False)
    icon = ann.client.get("/favicon.ico")
    assert (icon["Content-Type"], icon.content[:4]) == ("image/x-icon", b"\0\0\1\0")
    assert ("public" in icon["Cache-Control"], dict(icon.cookies)) == (True, {})


def test_a_form_from_another_site_and_a_forged_cookie_do_nothing(site, ann):
    site.stock(1)
    ann.read("a000")
    assert ann.client.post("/you/erase").status_code == 403
    assert ann.open("/history").titles() == ["a000"]
    forger = ann.copy()
    [cookie] = [c for name, c in ann.client.cookies.items() if name.startswith("newsrec_reader")]
    assert (cookie["httponly"], cookie["samesite"]) == (True, "Lax")
    forger.client.cookies[cookie.key] = cookie.value[:-4] + "AAAA"
    assert forger.open("/history").titles() == []


def test_a_failure_of_ours_gets_a_page_too(ann, monkeypatch):
    monkeypatch.setattr(labels, "sections", lambda *arguments: 1 / 0)
    ann.client.raise_request_exception = False
    page = ann.open("/")
    assert (page.status, page.texts("h1")) == (500, ["Something went wrong on our side"])


def test_the_language_follows_the_browser_until_the_reader_picks_one(site):
    site.stock(1, hours_old=3.5)
    reader = Reader(accept_language="zh-CN,zh;q=0.9")
    page = reader.open("/hot")
    assert (page.texts("h1"), page.texts("time")) == (["热门"], ["3小时前"])
    assert reader.open(page.link("English")).texts("h1") == ["Hot"]
    assert reader.open("/saved").all("html")[0].get("lang") == "en"
    away = Page(reader.client.get("/language/en?back=//elsewhere.example"))
    assert away.response["Location"] == "/"
