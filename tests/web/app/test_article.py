"""An article's page, and the three facts: served, seen and read."""

import pytest

from newsrec.base import clock
from newsrec.web.app import prose
from newsrec_core.time import HOUR, MINUTE
from tests.web.app.readers import Reader
from tests.web.widget.visitors import logged_events, logged_pages

URL = "https://paper.example/tram"


def test_an_article_without_a_body_or_behind_a_paywall_links_out(site, ann):
    site.publish("open", body="First.\n\nSecond.", url=URL)
    site.publish("bare", url=URL, publisher="The Paper")
    site.publish("paid", body="For subscribers only.", url=URL, access="paywall")
    site.settle()
    assert ann.read("open").texts("div[@class='body']/p") == ["First.", "Second."]
    assert ann.read("bare").link("Read it at The Paper") == URL
    assert ann.read("paid").link("Read the full article") == URL
    for page in (ann.read("paid"), Reader().open("/"), ann.open("/search?q=paid")):
        assert "For subscribers only." not in page.response.text


def test_only_a_standing_article_has_a_page(site, ann):
    site.publish("embargoed", published_at=clock.now() + HOUR)
    site.publish("expired", expires_at=clock.now() - 1)
    site.publish("withdrawn")
    site.http.delete("/articles/withdrawn")
    assert [ann.read(id).status for id in ("embargoed", "expired", "withdrawn")] == [404, 410, 410]
    assert logged_events() == []


def test_served_seen_and_read_are_three_facts_about_one_page(site, ann, pass_time):
    site.stock(3)
    front = ann.open("/")
    [served], title = logged_pages(), front.titles()[1]
    assert (served.surface, len(served.items), logged_events()) == ("app", 3, [])
    for _ in range(2):
        assert ann.post("/seen", ticket=front.tickets[1]).status == 204
    [ticket] = ann.open(front.link(title)).all("input[@name='ticket']")
    pass_time(MINUTE)
    ann.post("/dwell", ticket=ticket.get("value"), seconds=42)
    assert logged_events("type", "article_id", "request_id", "position", "dwell_seconds") == [
        ("impression", title, served.request_id, 2, None),
        ("read", title, served.request_id, 2, None),
        ("read", title, served.request_id, 2, 42),
    ]


def test_a_dwell_is_no_longer_than_the_page_has_been_open(site, ann, pass_time):
    site.stock(1)
    [ticket] = ann.read("a000").all("input[@name='ticket']")
    ann.post("/dwell", ticket=ticket.get("value"), seconds=3000)
    pass_time(5 * HOUR)
    ann.post("/dwell", ticket=ticket.get("value"), seconds=9000)
    _, (soon,), (later,) = logged_events("dwell_seconds")
    assert (soon < 3000, later) == (True, 3600)
    assert ann.post("/dwell", ticket=ticket.get("value"), seconds="-1").status == 400


def test_related_articles_say_what_they_share_and_are_logged_as_served(site, ann):
    site.publish("tram", category="City", keywords=["Trams"])
    site.publish("depot", category="Business", keywords=["trams"])
    site.publish("park", category="City")
    site.publish("cup", category="Sport")
    site.settle()
    page = ann.read("tram")
    assert dict(zip(page.titles("related"), page.texts("p[@class='reason']"), strict=True)) == {
        "depot": "Also about trams",
        "park": "More in City",
        "cup": "From elsewhere on the site",
    }
    [served] = logged_pages()
    ann.open(page.link(page.titles("related")[2]))
    assert served.page == "related"
    assert logged_events("request_id", "position") == [(None, None), (served.request_id, 3)]


def test_a_ticket_or_a_shared_link_counts_for_no_one_else(site, ann):
    site.stock(1)
    front, bob = ann.open("/"), Reader()
    bob.open(front.link("a000"))
    assert bob.post("/seen", ticket=front.tickets[0]).status == 400
    assert bob.post("/react", ticket=front.tickets[0], do="like").status == 400
    assert logged_events("reader_id", "type", "request_id") == [(bob.id, "read", None)]


def test_each_button_works_without_javascript_and_the_read_counts_once(site, ann):
    site.stock(1)
    page = ann.read("a000")
    for button in ("Like", "Save", "Like", "Not interested", "Share"):
        page = ann.press(page, button)
    assert page.texts("button[@aria-pressed='true']") == ["Save", "Not interested"]
    assert "Share this link: http://testserver/articles/1" in page.text
    kinds = [kind for (kind,) in logged_events("type")]
    assert kinds == ["read", "like", "collect", "unlike", "dislike", "share"]


def test_not_interested_can_be_taken_back_and_is_never_lit_together_with_like(site, ann):
    site.stock(1)
    page, lit = ann.read("a000"), []
    for button in ("Not interested", "Not interested", "Like", "Not interested", "Like"):
        page = ann.press(page, button)
        lit.append(page.texts("button[@aria-pressed='true']"))
    assert lit == [["Not interested"], [], ["Like"], ["Not interested"], ["Like"]]
    kinds = " ".join(kind for (kind,) in logged_events("type"))
    assert kinds == "read dislike undislike like unlike dislike undislike like"


def test_a_link_that_the_browser_only_prefetches_is_neither_served_nor_read(site):
    site.stock(1)
    guessing = Reader(sec_purpose="prefetch;prerender")
    assert (guessing.open("/").status, guessing.read("a000").status) == (403, 403)
    assert (logged_pages(), logged_events()) == ([], [])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("One\nline.\n\nTwo.", ["One\nline.", "Two."]),
        ("One.\n\tTwo.", ["One.", "Two."]),
        ("(Floods) River rises\nOne.", ["One."]),
        ("River rises again.", ["River rises again."]),
    ],
)
def test_a_body_is_set_in_paragraphs_without_its_headline(body, expected):
    assert prose.paragraphs(body, "River rises") == expected


def test_an_excerpt_loses_a_headline_only_where_it_surely_is_one():
    assert prose.without_headline("(防汛)河水上涨道路封闭 本报讯", "河水上涨 道路封闭") == "本报讯"
    assert prose.without_headline("河水上涨了 本报讯", "河水上涨") == "河水上涨了 本报讯"
    assert prose.without_headline("Mayor quits Monday", "Mayor quits") == "Mayor quits Monday"


def test_a_wall_is_reported_and_only_the_publishers_word_lifts_it(site, ann):
    def walled():
        return "Paid words." not in ann.read("paid").text

    site.publish("paid", body="Paid words.", access="paywall")
    site.settle()
    assert walled()
    assert walled()
    ann.sign_up()
    kinds = [("read", "paid"), ("paywall", "paid"), ("register", None)]
    assert logged_events("type", "article_id") == kinds
    token = site.http.post(f"/readers/{ann.id}/token").json()["token"]
    claim = {"reader_id": ann.id, "type": "subscribe"}
    site.http.post("/events", json=[claim], headers={"Authorization": f"Bearer {token}"})
    assert walled()
    site.profile(ann.id, subscriber=True)
    assert not walled()
    site.profile(ann.id, subscriber=False)
    assert walled()
