"""What the analysis of text changes on a running site."""

import json

from newsrec.articles import publishing as actions
from newsrec.exports.tables import export
from newsrec.storage import articles
from tests.related.newsroom import publish_topics, take_turn
from tests.text.prose import prose

WIRE = prose(1, length=300)


def test_a_page_shows_one_of_a_set_of_copies_and_none_once_one_is_read(site):
    site.publish("original", body=WIRE)
    site.publish("syndicated", body=WIRE + " Reporting by the wire desk.")
    site.publish("other", body=prose(2))
    site.send(("ann", "syndicated", "read"))
    site.settle()
    assert site.ids("ann") == ["other"]
    assert sorted(site.ids("bob")) in (["original", "other"], ["other", "syndicated"])


def test_edits_join_and_part_copies_at_once(site):
    def copy_sets():
        return [articles.get(id).get("copy_of") for id in "abc"]

    for id, body in zip("abc", (WIRE, WIRE, prose(2)), strict=True):
        site.publish(id, body=body)
    site.publish("c", body=WIRE)
    assert copy_sets() == [None, 1, 1]
    site.publish("a", body=prose(3))
    assert copy_sets() == [None, None, 2]
    site.publish("c")
    assert copy_sets() == [None, None, None]


def test_articles_behind_one_paywall_notice_are_all_shown(site):
    titles = ["Floods", "Elections", "Cup final", "Budget", "Strikes", "Heatwave"]
    for title in titles:
        site.publish(title, body=WIRE)
        site.settle()
    assert sorted(site.ids("ann")) == sorted(titles)


def test_derived_fields_are_no_edit_and_are_not_exported(site, tmp_path):
    publish_topics()
    row = {"id": "copy", "title": "Copy", "body": prose(0, "sport")}
    actions.publish([{"id": "sport0", "category": "Sport"}, row])
    take_turn(site)
    assert articles.facts(articles.get("copy")).category == "Sport"
    assert actions.publish([row]).unchanged == 1
    assert site.http.get("/articles/copy").json()["version"] == 1
    export("articles", tmp_path / "out.jsonl", lambda share: None)
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    [exported] = [each for each in rows if each["id"] == "copy"]
    assert {name for name, value in exported.items() if value} == {*row, "published_at"}


def test_a_page_spreads_out_the_pieces_of_a_story(site):
    publish_topics(published_at=0)
    for n in range(4):
        site.publish(f"prize{n}", body=prose(50 + n, "arts", event="prize"))
    site.settle()
    assert sum(id.startswith("prize") for id in site.ids("ann", limit=5)) == 4
    take_turn(site)
    assert sum(id.startswith("prize") for id in site.ids("bob", limit=5)) == 1
    assert sum(id.startswith("prize") for id in site.ids("cat", limit=28)) == 4
