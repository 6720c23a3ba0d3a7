"""Nothing that its publisher hasn't published reaches readers, by any way in or out."""

import json
from email.utils import formatdate

import pytest

from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.sources.feeds.formats import parse
from newsrec.storage import articles
from newsrec_core.time import HOUR
from tests.support.web_server import Server, item, rss, running

WORDPRESS = "http://wordpress.org/export/1.2/"
BLOGGER_KIND = '<category term="http://schemas.google.com/blogger/2008/kind#{}"/>'


@pytest.fixture
def load(site, tmp_path):
    def run(name, text):
        (tmp_path / name).write_text(text)
        kind = "feed" if name.endswith(".xml") else "articles"
        counts = json.loads(site.run("import", kind, tmp_path / name, "--json"))
        return {name: count for name, count in counts.items() if count}

    return run


def post(title, status="publish", post_type="post", post_password="", link=None):
    marks = {"status": status, "post_type": post_type, "post_password": post_password}
    inner = "".join(f"<wp:{name}><![CDATA[{text}]]></wp:{name}>" for name, text in marks.items())
    closed = "<wp:comment_status>closed</wp:comment_status>"
    return item(inner + closed, title=title, guid=title, link=link or f"/{title}")


def export(*posts):
    return rss(*posts).replace("<rss ", f'<rss xmlns:wp="{WORDPRESS}" ')


def stored_titles():
    return set(articles.collection().distinct("title"))


def shown_titles(site):
    site.settle()
    return {card["title"] for card in site.page("ann", peek=True)["items"]}


@pytest.mark.parametrize("prefix", ["wp", "ns1"])
def test_of_a_wordpress_export_only_the_published_posts_are_stored(load, capsys, prefix):
    statuses = ("draft", "pending", "private", "future", "trash", "pitch")
    types = ("page", "nav_menu_item", "wp_block", "feedback")
    posts = [
        *(post(status, status) for status in statuses),
        *(post(kind, post_type=kind) for kind in types),
        post("photo", "inherit", "attachment"),
        post("locked", post_password="sesame"),
        post("market"),
    ]
    text = export(*posts).replace("wp:", f"{prefix}:").replace(":wp=", f":{prefix}=")
    assert load("export.xml", text) == {"added": 1, "unchanged": 12}
    assert stored_titles() == {"market"}
    assert "no published articles: 1 draft, 1 pending, 1 private" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (post("a"), ""),
        (post("a", status=""), "unmarked"),
        (item("<description>Cut short by the server</description>", title="a"), "unmarked"),
        (post("a", post_password="none"), "password-protected"),
    ],
)
def test_a_post_in_a_wordpress_export_must_say_that_it_is_public(entry, reason):
    text = export("<wp:wxr_version>1.2</wp:wxr_version>", entry)
    assert parse(text.encode()).entries[0].unpublished == reason


@pytest.mark.parametrize(
    ("marks", "reason"),
    [
        ("<app:control><app:draft>yes</app:draft></app:control>", "draft"),
        ('<control xmlns="http://purl.org/atom/app#"><draft>yes</draft></control>', "draft"),
        ("<app:control><app:draft>no</app:draft></app:control>", ""),
        (BLOGGER_KIND.format("comment"), "comment"),
        (BLOGGER_KIND.format("post"), ""),
        ("<b:type>POST</b:type><b:status>SCHEDULED</b:status>", "scheduled"),
        ("<b:type>PAGE</b:type><b:status>LIVE</b:status>", "page"),
        ("<b:type>POST</b:type><b:status>LIVE</b:status><b:trashed/>", ""),
        ("<status>Delayed</status>", ""),
    ],
)
def test_atom_marks_drafts_and_what_is_no_post(marks, reason):
    feed = f"""<feed xmlns="http://www.w3.org/2005/Atom" xmlns:app="http://www.w3.org/2007/app"
      xmlns:b="http://schemas.google.com/blogger/2018"><entry><title>a</title>{marks}</entry></feed>"""
    assert parse(feed.encode()).entries[0].unpublished == reason


def test_a_json_feed_may_mark_drafts_too():
    items = [{"draft": True}, {"status": "draft"}, {"draft": False}, {"status": "Delayed"}]
    entries = parse(json.dumps({"items": items}).encode()).entries
    assert [entry.unpublished for entry in entries] == ["draft", "draft", "", ""]


@pytest.mark.slow
def test_a_polled_post_is_shown_only_while_it_is_published(site, configure):
    configure(fetch_private_networks="127.0.0.1")
    with running(Server()) as web:
        site.run("feed", "add", web.serve("/feed", ""))

        def shown_as(status):
            web.serve("/feed", export(post("a", status)))
            site.run("feed", "poll")
            return bool(shown_titles(site))

        statuses = ("draft", "publish", "private", "private", "publish")
        assert list(map(shown_as, statuses)) == [False, True, False, False, True]
        site.http.delete(f"/articles/{articles.collection().find_one()['_id']}")
        assert [shown_as("draft"), shown_as("publish")] == [False, False]


def test_importing_an_export_again_withdraws_the_drafts_that_it_once_published(site, load):
    load("export.xml", rss(*(item(title=each, guid=each, link=f"/{each}") for each in "ab")))
    assert load("export.xml", export(post("a"), post("b", "draft"))) == {
        "updated": 1,
        "unchanged": 1,
    }
    assert shown_titles(site) == {"a"}


def test_a_menu_item_does_not_withdraw_the_post_that_it_links_to(site, load):
    load("export.xml", export(post("a")))
    load("export.xml", export(post("menu", post_type="nav_menu_item", link="/a")))
    assert shown_titles(site) == {"a"}


def test_a_published_entry_with_a_wrong_time_zone_is_not_held_back(site, load):
    ahead = formatdate((clock.now() + 3 * HOUR) / 1000)
    load("feed.xml", rss(item(title="early", pubDate=ahead)))
    assert shown_titles(site) == {"early"}


@pytest.mark.parametrize(
    ("column", "public", "hidden"),
    [
        ("Status", "Published", "Draft"),
        ("status", "1", "0"),
        ("post_status", "publish", "future"),
        ("post_type", "post", "attachment"),
        ("post_password", "", "sesame"),
        ("visibility", "public", "private"),
        ("state", "Texas", "draft"),
        ("draft", "false", "TRUE"),
        ("published", "2024-03-01", "no"),
        ("deleted_at", "NULL", "2024-03-01"),
    ],
)
def test_a_files_rows_that_are_marked_as_unpublished_are_not_stored(
    load, capsys, column, public, hidden
):
    counts = load("articles.csv", f"id,title,{column}\na,out,{public}\nb,secret,{hidden}\n")
    assert (counts, stored_titles()) == ({"added": 1, "unchanged": 1}, {"out"})
    assert "or the like: 1" in capsys.readouterr().err


def test_a_status_that_is_not_understood_neither_publishes_nor_withdraws(site, load, capsys):
    site.publish("a")
    with pytest.raises(UserError, match="Rows rejected: 2"):
        load("articles.csv", "id,title,status\na,a,Veröffentlicht\nb,b,Entwurf\n")
    assert "line 3: status 'entwurf' doesn't say whether" in capsys.readouterr().err
    answer = site.http.put("/articles/b", json={"title": "b", "status": "Entwurf"})
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (400, "status")
    assert shown_titles(site) == stored_titles() == {"a"}


def test_a_row_that_goes_back_to_draft_is_withdrawn_without_its_new_text(site, load):
    def give(title, draft):
        load("articles.jsonl", json.dumps({"id": "a", "title": title, "draft": draft}))
        return shown_titles(site)

    assert give("first", False) == {"first"}
    assert (give("unchecked", True), stored_titles()) == (set(), {"first"})
    assert give("checked", False) == {"checked"}


def test_a_scheduled_row_waits_for_its_time_and_then_stays(site, load, pass_time):
    rows = f"id,title,status,published_at\na,a,scheduled,{clock.now() + HOUR}\n"
    load("articles.csv", rows + "b,missed,scheduled,2024-03-01\nc,undated,scheduled,\n")
    assert (shown_titles(site), stored_titles()) == (set(), {"a"})
    pass_time(2 * HOUR)
    assert (load("articles.csv", rows), shown_titles(site)) == ({"unchanged": 1}, {"a"})


def test_a_put_of_a_draft_stores_nothing_or_withdraws(site):
    def put(status):
        answer = site.http.put("/articles/a", json={"title": "a", "status": status})
        return answer.status_code, site.http.get("/articles/a").status_code

    statuses = ("draft", "publish", "trash", "publish")
    assert list(map(put, statuses)) == [(204, 404), (201, 200), (200, 404), (200, 200)]


def test_a_post_for_members_is_behind_the_paywall(site, load):
    load("articles.csv", "id,title,status,visibility\na,a,published,paid\nb,b,published,public\n")
    site.settle()
    assert site.ids("ann", access="free") == ["b"]
