"""No way in schedules an article for after its expiry, and every way can still take one down."""

import pytest

from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.storage import articles
from newsrec_core.time import DAY
from tests.web.desk.staff import fields_of, number_of, words_of
from tests.web.desk.test_uploads import confirm, upload

SOON, END, LATE = (f"2090-01-0{day}T10:00:00" for day in (1, 2, 3))


@pytest.fixture
def tram(site):
    site.publish("tram", published_at=SOON, expires_at=END)


@pytest.fixture(params=["form", "bulk", "upload", "import", "API"])
def write(request, site, eve, tmp_path):
    """Sets one of tram's times by each way in, and returns what was said."""

    def by_way(name, time):
        table = f"id,title,{name}\ntram,tram,{time}\nother,Other,\n"
        if request.param == "form":
            path = f"articles/{number_of('tram')}/edit/"
            return words_of(eve.post(path, **fields_of(eve.get(path)) | {name: time}))
        if request.param == "bulk":
            change = "expire" if name == "expires_at" else "schedule"
            return words_of(eve.changes(change, "tram", value=time))
        if request.param == "API":
            fields = {"title": "tram", "published_at": SOON, "expires_at": END, name: time}
            return site.http.put("/articles/tram", json=fields).text
        if request.param == "upload":
            confirm(eve, plan := upload(eve, table.encode()))
            said = words_of(plan)
        else:
            (path := tmp_path / "news.csv").write_text(table)
            try:
                said = site.run("import", "articles", path)
            except Exception as error:
                said = str(error) + request.getfixturevalue("capsys").readouterr().err
        assert articles.get("other")
        return said

    request.getfixturevalue("capsys")
    return by_way


def test_a_time_after_the_expiry_is_refused_but_a_scheduled_article_can_expire(tram, write):
    before = articles.get("tram")
    assert "must be after it is published (2090-01-03 10:00 UTC)" in write("published_at", LATE)
    assert articles.get("tram")["version"] == before["version"]
    assert "must be after" not in write("expires_at", "2020-01-01T10:00:00")
    assert articles.get("tram")["expires_at"] < clock.now()


def test_a_source_is_not_refused_for_what_an_editor_did_or_for_taking_down(site, eve, tram):
    site.publish("tram", published_at=LATE, expires_at=END, retraction="There is no tram.")
    site.publish("tram", published_at=SOON, expires_at=END, retraction=None)
    site.publish("tram", published_at=SOON, expires_at="2089-01-01T10:00:00")
    eve.changes("expire", "tram")
    site.publish("tram", title="Moved", published_at=LATE)
    assert articles.get("tram")["title"] == "Moved"


def test_an_export_of_an_article_that_expired_before_its_time_reads_back(site, tmp_path):
    over = format_time(clock.now() - DAY)
    (path := tmp_path / "a.csv").write_text(
        f"id,title,published_at,expires_at\na,A,{SOON},{over}\nb,B,,{over}\n"
    )
    assert site.run("import", "articles", path).startswith("2 added")


def test_a_bulk_change_names_what_stops_it_and_changes_none(site, eve, tram):
    site.publish("cup")
    said = words_of(eve.changes("schedule", "cup", "tram", value=LATE))
    assert "Nothing was changed. The expiry of “tram”" in said
    assert articles.get("cup")["version"] == 1


def test_an_editors_new_article_cannot_have_expired_already(eve):
    form = fields_of(eve.get("articles/new/")) | {"id": "a", "title": "A"}
    refused = eve.post("articles/new/", **form | {"expires_at": "2020-01-01T10:00:00"})
    assert "must be after it is published" in words_of(refused)
    assert articles.get("a") is None
