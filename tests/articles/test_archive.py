"""A large import stores its articles first, and search and copies take them in afterwards."""

import json

import pytest

from newsrec.articles import backlog, indexing
from newsrec.articles.jobs import INDEX
from newsrec.articles.search import index, postings
from newsrec.articles.upgrades import upgrade
from newsrec.related.jobs import RELATED
from newsrec.storage import articles, mongo

BODY = " ".join(f"The harbour wall has stone{n} in it." for n in range(20))


@pytest.fixture
def load(site, tmp_path, monkeypatch):
    """Imports six articles, newest first, as if more than three made an archive."""
    monkeypatch.setattr(indexing, "MOST_AT_ONCE", 3)
    monkeypatch.setattr(postings, "BLOCK", 2)
    monkeypatch.setattr(postings, "_FIRST_PART", 1)
    monkeypatch.setattr(backlog, "BLOCK", 2)

    def run(word="ferry"):
        rows = [
            {"id": n, "title": f"{word} {n}", "published_at": f"2020-01-0{7 - n}"}
            for n in range(1, 7)
        ]
        rows[4:] = [row | {"title": f"{word} wall", "body": BODY} for row in rows[4:]]
        (tmp_path / "a.json").write_text(json.dumps(rows))
        site.run("import", "articles", tmp_path / "a.json")

    return run


def test_a_small_archive_is_indexed_before_its_import_ends(load):
    load()
    assert (len(index.find("ferry")), articles.get("6")["copy_of"]) == (6, 5)
    load("tram")
    assert (len(index.find("ferry")), len(index.find("tram"))) == (0, 6)


def test_a_large_archive_is_served_at_once_and_the_job_indexes_the_rest(site, load, monkeypatch):
    for name, value in {"SMALL_ARCHIVE": 4, "NEWEST": 2}.items():
        monkeypatch.setattr(backlog, name, value)
    load()
    site.settle()
    assert (sorted(index.find("ferry")), len(site.ids("ann"))) == ([1, 2], 6)

    assert INDEX.run().outcome == "Articles that wait to be indexed: 0"
    assert (len(index.find("ferry")), articles.get("6")["copy_of"]) == (6, 5)


@pytest.mark.slow
def test_the_night_relates_an_archive_that_still_waits(load, monkeypatch):
    monkeypatch.setattr(backlog, "SMALL_ARCHIVE", 0)
    monkeypatch.setattr(backlog, "NEWEST", 1)
    load()
    assert RELATED.run().outcome == "Related lists are up to date"
    assert articles.get("6")["analysis"]["vector"]


def test_a_search_with_too_many_matches_gives_the_latest_of_any_block(load, monkeypatch):
    load()
    monkeypatch.setattr(index, "MOST_FOUND", 2)
    assert sorted(index.find("ferry")) == [5, 6]


def test_an_upgrade_puts_the_search_index_in_blocks(load):
    load()
    mongo.database()["search"].update_many({}, {"$unset": {"block": ""}})
    mongo.database()["meta"].update_one({"_id": "format"}, {"$set": {"version": 4}})
    assert index.find("ferry") == {}
    mongo.migrate(upgrade)
    assert len(index.find("ferry")) == 6
