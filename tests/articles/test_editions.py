"""Whoever is bound to editions publishes into them, and changes only what they published."""

import pytest
from django.core.exceptions import PermissionDenied

from newsrec.articles import editing, editions
from newsrec.audit.entries import COMMAND_LINE
from newsrec.storage import articles
from tests.articles.titles import bound_to, editions_by_title
from tests.web.hooks.senders import Ghost
from tests.web.hooks.test_ghost import DELETED, changed, live_title
from tests.web.hooks.test_wordpress import post, send

URL = "https://bugle.example/ferry"
NORTHS_EDITOR = COMMAND_LINE._replace(editions=frozenset({"North"}))


@pytest.fixture
def north(site):
    return bound_to(site, "North")


def put(site, id, **fields):
    return site.http.put(f"/articles/{id}", json={"title": id, **fields}).status_code


def test_a_bound_key_publishes_into_its_own_editions_and_no_other(site, north):
    both = bound_to(site, "North", "South")
    assert [put(north, "own"), put(north, "null", editions=None), put(both, "two")] == [201] * 3
    assert put(both, "one", editions=["south"]) == 201
    for id in ("own", "new"):
        assert put(north, id, editions=["North", "South"]) == 403
    assert put(north, "own", editions=[]) == 200
    assert editions_by_title() == {
        "own": ["North"], "null": ["North"], "two": ["North", "South"], "one": ["south"]
    }  # fmt: skip


def test_only_saying_so_opens_an_article_to_every_edition(site, tmp_path):
    (file := tmp_path / "a.csv").write_text("id,title,editions\na,a,North|South\nb,b,\n")
    (more := tmp_path / "b.csv").write_text("id,title\nb,b\nc,c\n")
    site.run("import", "articles", more, "--set", "editions=East")
    site.run("import", "articles", file)
    assert (put(site, "a"), put(site, "a", editions=""), put(site, "d", edition="x")) == (
        200,
        200,
        400,
    )
    assert put(site, "c", editions=[]) == 200
    assert editions_by_title() == {"a": ["North", "South"], "b": ["East"], "c": None}


def test_what_was_published_for_others_too_is_seen_and_not_changed(site, north):
    site.publish("wire")
    site.publish("both", editions=["NORTH", "South"])
    site.publish("theirs", editions=["South"])
    for id in ("wire", "both"):
        assert north.get(f"/articles/{id}")["title"] == id
        assert put(north, id) == north.http.delete(f"/articles/{id}").status_code == 403
        assert north.http.post("/breaking", json={"article_id": id}).status_code == 403


def test_an_article_that_an_editor_shares_stays_its_publishers_to_correct(site, north):
    north.publish("a")
    editing.change_all(COMMAND_LINE, ["a"], {"editions": ["North", "South"]})
    assert put(north, "a", correction="Nine.", editions=["North", "South"]) == 200
    assert (put(north, "a", editions=None), put(bound_to(site, "South"), "a")) == (200, 403)
    editing.change_all(NORTHS_EDITOR, ["a"], {"editions": ["North"]})
    with pytest.raises(PermissionDenied):
        editing.let_go(NORTHS_EDITOR, articles.get("a"), ["editions"])
    assert editions_by_title() == {"a": ["North", "South"]}


def test_one_row_of_another_editions_stops_a_whole_batch(site):
    site.publish("theirs", editions=["South"])
    with pytest.raises(editions.OthersArticle):
        editing.write(NORTHS_EDITOR, [{"id": id, "title": "Mine"} for id in ("new", "theirs")])
    assert editions_by_title() == {"theirs": ["South"]}


@pytest.mark.parametrize("theirs", [["South"], None])
@pytest.mark.parametrize("id", ["mine", "page-" + "0" * 24])
def test_the_same_url_takes_over_no_article_of_others(site, north, theirs, id):
    site.publish("theirs", title="Ferry", url=URL, editions=theirs)
    north.publish(id, title="Ferry", url=URL, retraction="Untrue.")
    site.publish("theirs", title="Ferry", url=URL, summary="It sails.")
    kept = site.get("/articles/theirs")
    assert (kept["id"], kept["editions"], kept["retraction"]) == ("theirs", theirs or [], None)
    assert articles.get(id)["editions"] == ["North"]


def test_twins_within_an_edition_are_joined_and_their_former_id_stays_theirs(site, north):
    for id in ("old", "new"):
        north.publish(id, title="Ferry", url=URL)
    assert north.get("/articles/old")["id"] == "new"
    assert put(bound_to(site, "South"), "old") == 404


def test_two_wordpress_sites_keep_their_own_posts_of_one_number(site, north):
    south = bound_to(site, "South")
    send(north, post(1, "North's"), read_at=9).raise_for_status()
    answer = send(south, post(1, "Taken"), post(1, "South's", "https://s.example"), read_at=2**60)
    assert [bool(each["error"]) for each in answer.json()["posts"]] == [True, False]
    send(north, post(1, "North's again"), read_at=10).raise_for_status()
    assert editions_by_title() == {"North's again": ["North"], "South's": ["South"]}


def test_ghosts_posts_are_its_keys_editions(site):
    ours, theirs = (Ghost(site, "--edition", name) for name in ("North", "South"))
    assert (ours.send(changed()), theirs.send(DELETED)) == (200, 404)
    assert (ours.send(changed(title="Open")), live_title()) == (200, "Open")
    assert editions_by_title() == {"Open": ["North"]}
