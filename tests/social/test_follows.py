"""Follows, blocks and mutes by the API and by file, and where they go when a reader does."""

import json

import pytest

from newsrec.base.errors import UserError
from newsrec.models import Follow, Unfollow
from newsrec.social import changes
from newsrec.who_to_follow.jobs import GRAPH
from tests.social.people import follow, path_of, relate, set_up, suggested, unfollow
from tests.support.stores import stores_with


def load(site, path, text):
    path.write_text(text)
    return json.loads(site.run("import", "follows", path, "--json"))


def followers(site, reader):
    return site.page(reader, "social")["followers"]


def test_following_twice_counts_once_and_an_unfollow_keeps_its_times(site):
    follow(site, "a/1>b", "a/1>b", "a/1>author:Ann LEE", "a/1>author:ann lee")
    assert site.page("a/1", "follows")["items"] == [
        {"id": "b", "name": None},
        {"id": "author:ann lee", "name": "Ann LEE"},
    ]
    assert (followers(site, "b"), site.ids("b", "followers")) == (1, ["a/1"])
    assert site.get("/readers/b")["id"] == "b"
    since = Follow.objects.get(other__id="b").since
    unfollow(site, "a/1>b", "a/1>b", "a/1>unknown")
    assert (followers(site, "b"), Unfollow.objects.get().since) == (0, since)


def test_lists_come_a_page_at_a_time_and_without_the_blocked(site):
    follow(site, "b>a", "c>a", "d>a", "e>a")
    relate(site, "blocks", "a>c")
    first = site.page("a", "followers", limit=2)
    rest = site.page("a", "followers", limit=2, after=first["next"])
    assert [item["id"] for item in first["items"] + rest["items"]] == ["b", "d", "e"]
    assert (rest["next"], site.ids("c", "follows"), site.ids("a", "blocks")) == (None, [], ["c"])


def test_what_cannot_be_is_refused_with_its_cause(site, monkeypatch):
    monkeypatch.setitem(changes.MOST, "follow", 2)
    follow(site, "a>b", "a>d", "a>b")
    answers = [
        site.http.put(path_of(reader, "follows", other))
        for reader, other in (("a", "a"), ("author:x", "a"), ("a", "c"))
    ]
    assert [(answer.status_code, answer.json()["detail"]) for answer in answers] == [
        (400, "A reader can't follow themselves."),
        (400, "An author or a publisher can't follow anyone."),
        (409, "A reader may have up to 2 follows."),
    ]
    assert site.http.put("/readers/a/social", json={"name": "n" * 61}).status_code == 400


def test_an_import_counts_at_once_and_changes_nothing_the_second_time(site, tmp_path):
    text = "reader_id,followed_id\n007,b\nb,c\n007,b\n"
    counts = {"added": 2, "updated": 0, "unchanged": 1, "rejected": 0}
    assert load(site, tmp_path / "f.csv", text) == counts
    assert suggested(site, "007") == {"c": ["b"]}
    assert load(site, tmp_path / "f.csv", text) == counts | {"added": 0, "unchanged": 3}


def test_a_file_can_unfollow_block_and_mute_and_an_export_reads_back(site, tmp_path):
    follow(site, "a>b")
    rows = ["a,b,unfollow,", "a,c,Block,2024-05-01", "a,d,mute,", "a,e,contact,", "a,f,,"]
    text = "\n".join(["reader_id,followed_id,action,time", *rows])
    assert load(site, tmp_path / "f.csv", text)["updated"] == 1
    lists = [site.ids("a", name) for name in ("follows", "blocks", "mutes", "contacts")]
    assert lists == [["f"], ["c"], ["d"], ["e"]]
    site.run("export", "follows", "--out", tmp_path / "out.csv")
    exported = (tmp_path / "out.csv").read_text()
    assert "a,c,block,2024-05-01T00:00:00" in exported
    assert load(site, tmp_path / "again.csv", exported)["unchanged"] == 4


def test_bad_rows_are_named_and_the_others_kept(site, tmp_path, capsys):
    with pytest.raises(UserError, match="Rows rejected: 2"):
        load(site, tmp_path / "f.csv", "reader_id,followed_id\na,a\na,b\na,\n")
    said = capsys.readouterr().err
    assert "line 2: A reader can't follow themselves." in said and "line 4: followed_id" in said
    assert site.ids("a", "follows") == ["b"]


def test_erasure_leaves_nothing_and_a_file_brings_nothing_back(site, tmp_path):
    gone, [article] = "reader-to-erase", site.stock(1)
    follow(site, f"a>{gone}", f"{gone}>c", f"{gone}>b", "a>b", f"b>{gone}", f"x>{gone}", "x>b")
    unfollow(site, f"a>{gone}")
    relate(site, "blocks", f"{gone}>x")
    set_up(site, gone, name="Name-to-erase")
    site.send((gone, article, "like"))
    site.settle()
    GRAPH.run()
    assert gone in suggested(site, "a")
    site.http.delete(f"/readers/{gone}").raise_for_status()
    assert stores_with("to-erase") == set()
    assert (gone in suggested(site, "a"), followers(site, "c")) == (False, 0)
    assert load(site, tmp_path / "f.csv", f"reader_id,followed_id\nb,{gone}\n")["unchanged"] == 1


@pytest.mark.parametrize("known", [False, True])
def test_a_merge_moves_follows_both_ways_and_keeps_the_more_private_choice(site, known):
    follow(site, "cookie>b", "fan>cookie", *(["ann>b", "cookie>ann"] if known else []))
    relate(site, "blocks", "cookie>pest")
    set_up(site, "cookie", shares_activity=False)
    site.http.post("/readers/ann/merge", json={"from": "cookie"}).raise_for_status()
    lists = [site.ids("ann", name) for name in ("follows", "followers", "blocks")]
    assert lists == [["b"], ["fan"], ["pest"]]
    assert [followers(site, id) for id in ("ann", "b")] == [1, 1]
    assert not site.page("ann", "social")["shares_activity"]
    assert stores_with("cookie") == set()


def test_a_file_with_its_newest_rows_first_ends_as_its_times_say(site, tmp_path):
    rows = "ann,bob,unfollow,2024-03-02\nann,bob,follow,2024-03-01\ncy,bob,follow,2024-03-01\n"
    load(site, tmp_path / "follows.csv", f"reader_id,followed_id,action,time\n{rows}")
    assert followers(site, "bob") == 1
