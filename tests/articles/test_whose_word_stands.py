"""An editor's edit beats a source's, and what protects an article is lifted only by saying so."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from newsrec.articles import publishing
from newsrec.articles.search import index
from newsrec.articles.upgrades import upgrade
from newsrec.base import clock
from newsrec.storage import articles, mongo
from newsrec_core.time import HOUR
from tests.support.web_server import Server, item, rss, running
from tests.web.desk.staff import Person, audit_trail, fields_of, number_of, words_of


@pytest.fixture
def eve(site):
    return Person("eve", "editor")


@pytest.fixture
def load(site, tmp_path):
    def run(text, kind="articles", name="articles.csv"):
        (tmp_path / name).write_text(text)
        counts = json.loads(site.run("import", kind, tmp_path / name, "--json"))
        return {name: count for name, count in counts.items() if count}

    return run


@pytest.fixture(params=["API", "file", "upload", "feed"])
def source(request, site, load, eve):
    """A function by which one source gives an article's headline and author, and returns its id."""

    def give(title, author):
        table = f"id,title,author\na,{title},{author}\n"
        match request.param:
            case "API":
                site.publish("a", title=title, author=author)
            case "file":
                load(table)
            case "upload":
                plan = eve.post("upload/", file=file_of(table), timezone="UTC", encoding="utf-8")
                eve.client.post(plan.request["PATH_INFO"], fields_of(plan))
            case "feed":
                load(rss(item(title=title, author=author, guid="1")), "feed", "feed.xml")
        return only_id()

    return give


def file_of(text):
    return SimpleUploadedFile("articles.csv", text.encode())


def only_id():
    [id] = articles.collection().distinct("_id")
    return id


def edit(editor, id, **fields):
    path = f"articles/{number_of(id)}/edit/"
    assert "Saved." in words_of(editor.post(path, **fields_of(editor.get(path)) | fields))


def let_go(editor, id, field):
    return words_of(editor.post(f"articles/{number_of(id)}/let-go/", field=field))


def values(id, *names):
    return tuple(articles.get(id).get(name) for name in names)


def put(site, id="a", **fields):
    return site.http.put(f"/articles/{id}", json={"title": id, **fields}).raise_for_status().json()


def is_withdrawn(id="a"):
    return "withdrawn_at" in articles.get(id)


@pytest.mark.slow
def test_an_edit_stands_field_by_field_until_the_editor_lets_go(source, eve):
    id = source("Mayor arested", "Ann")
    edit(eve, id, title="Mayor questioned")
    source("Mayor arrested", "Bo")
    assert values(id, "title", "author") == ("Mayor questioned", "Bo")
    assert "Headline It becomes: Mayor arrested Let go" in eve.reads(f"articles/{number_of(id)}/")

    assert "Held by editors" not in let_go(eve, id, "title")
    assert values(id, "title") == ("Mayor arrested",)
    assert "Nobody holds that field" in let_go(eve, id, "title")
    assert audit_trail("article").count(f"eve let go of article {id}") == 1
    source("Mayor released", "Bo")
    assert values(id, "title") == ("Mayor released",)


def test_a_field_that_an_editor_emptied_stays_empty(source, eve):
    id = source("Tram", "Ann")
    edit(eve, id, author="")
    source("Tram opens", "Ann")
    assert values(id, "title", "author") == ("Tram opens", None)


def test_an_overruled_put_makes_no_version_and_is_told_what_is_held(site, eve):
    put(site)
    edit(eve, "a", title="Right")
    answer = put(site, title="Wrong")
    assert (answer["title"], answer["held"], answer["version"]) == ("Right", ["title"], 2)
    assert not index.find("wrong")


def test_going_back_to_the_sources_value_lets_go(site, eve):
    put(site, title="First")
    edit(eve, "a", title="Second")
    edit(eve, "a", title="First")
    assert site.get("/articles/a")["held"] == []


def test_letting_go_of_what_no_source_gave_loses_nothing(site, eve):
    eve.post("articles/new/", version=0, id="a", title="Ours", access="paywall")
    assert put(site, title="Theirs")["title"] == "Ours"
    let_go(eve, "a", "access")
    assert values("a", "access") == ("paywall",)


def test_a_change_to_many_articles_is_held_too(site, eve):
    put(site, category="City")
    eve.changes("section", "a", value="Courts")
    eve.changes("expire", "a")
    answer = put(site, category="City")
    assert (answer["category"], answer["held"]) == ("Courts", ["category", "expires_at"])
    assert answer["expires_at"]


def test_emptying_the_date_of_a_scheduled_article_publishes_it(site, eve):
    put(site, published_at=clock.now() + HOUR)
    edit(eve, "a", published_at="")
    assert articles.get("a")["published_at"] <= clock.now()


def test_an_edit_that_lands_during_an_import_stands(site, eve, monkeypatch):
    put(site, title="Old")
    change = articles.change

    def overtaken(*arguments):
        monkeypatch.setattr(articles, "change", change)
        edit(eve, "a", title="Right")
        index.put([articles.get("a") | {"title": "Wrong"}])  # the import may be the later to index
        return change(*arguments)

    monkeypatch.setattr(articles, "change", overtaken)
    publishing.publish([{"id": "a", "title": "Wrong", "author": "Bo"}])
    assert values("a", "title", "author") == ("Right", "Bo")
    assert (bool(index.find("right")), bool(index.find("wrong"))) == (True, False)


@pytest.mark.parametrize("corrected_by", ["desk", "API"])
def test_a_new_publisher_for_a_feed_changes_nothing_else(site, eve, configure, corrected_by):
    configure(fetch_private_networks="127.0.0.1")
    with running(Server()) as web:
        url = web.serve("/feed", rss(item(title="Mayor arested", link="/mayor")))
        site.run("feed", "add", url)
        site.run("feed", "poll")
        if corrected_by == "desk":
            edit(eve, only_id(), title="Mayor questioned")
        else:
            put(site, only_id(), title="Mayor questioned")
        site.run("feed", "add", url, "--publisher", "Bugle Media")
        site.run("feed", "poll")
    assert values(only_id(), "title", "publisher") == ("Mayor questioned", "Bugle Media")


@pytest.mark.parametrize("set_by", ["desk", "API"])
@pytest.mark.parametrize(("name", "value"), [("access", "paywall"), ("retraction", "Untrue.")])
def test_only_null_lifts_a_paywall_or_a_retraction(site, eve, load, set_by, name, value):
    put(site, **{name: value} if set_by == "API" else {})
    if set_by == "desk":
        edit(eve, "a", **{name: value})
    put(site, title="A typo fixed")
    put(site, title="A typo fixed", **{name: ""})
    assert load(f"id,title,{name}\na,Another typo fixed,\n") == {"updated": 1}
    assert values("a", name) == (value,)
    site.settle()
    assert site.ids("ann", access="free", peek=True) == []

    answer = put(site, **{name: None})
    assert (answer[name], answer["expires_at"], answer["held"]) == (None, None, [])
    site.settle()
    assert site.ids("ann", access="free") == ["a"]


def test_a_source_frees_an_article_by_name_unless_an_editor_walled_it(site, eve, load):
    put(site, access="paywall")
    put(site, "b")
    edit(eve, "b", access="paywall")
    load("id,title,access\na,a,free\nb,b,free\n")
    assert values("a", "access") + values("b", "access") == ("free", "paywall")


@pytest.mark.parametrize("misspelt", ["acces", "Retraction", "publishedAt"])
def test_a_misspelt_field_that_would_have_protected_is_refused(site, misspelt):
    answer = site.http.put("/articles/a", json={"title": "a", misspelt: "x"})
    assert (answer.status_code, articles.get("a")) == (400, None)
    assert put(site, published_by="Ann", authors=["Bo"], success=True)["version"] == 1


@pytest.mark.parametrize("deleted", ["never", "before", "after"])
def test_an_editors_withdrawal_outlasts_every_source_but_a_null(site, eve, load, deleted):
    put(site)
    if deleted == "before":
        site.http.delete("/articles/a")
    eve.changes("withdraw", "a")
    if deleted == "after":
        site.http.delete("/articles/a")
    answer = put(site, title="A typo fixed")
    assert (answer["title"], "withdrawn_at" in answer) == ("A typo fixed", True)
    load("id,title,withdrawn_at,status\na,a,,published\n")
    assert is_withdrawn()
    assert "withdrawn_at" not in put(site, withdrawn_at=None)
    assert site.get("/articles/a")["held"] == []


def test_sending_back_what_was_read_lifts_no_later_withdrawal(site, eve):
    put(site)
    read = site.get("/articles/a")
    eve.changes("withdraw", "a")
    site.http.put("/articles/a", json=read).raise_for_status()
    assert is_withdrawn()


def test_a_file_lifts_no_withdrawal_by_delete(site, load):
    put(site)
    site.http.delete("/articles/a")
    load("id,title,withdrawn_at,status\na,a,,published\n")
    assert is_withdrawn()


def test_a_restored_article_outlasts_the_old_withdrawal_but_not_a_new_one(site, eve, load):
    withdrawn = "id,title,withdrawn_at\na,a,2024-03-01\n"
    load(withdrawn)
    eve.changes("restore", "a")
    assert (load(withdrawn), is_withdrawn()) == ({"unchanged": 1}, False)
    site.http.delete("/articles/a")
    assert is_withdrawn()


def test_no_hold_keeps_a_new_correction_or_retraction_from_readers(site, eve):
    notes = {"correction": "It was Monday.", "retraction": "Untrue."}
    put(site, **notes)
    edit(eve, "a", correction="It was Tuesday.", retraction="")
    put(site, **notes)
    assert values("a", *notes) == ("It was Tuesday.", None)
    put(site, correction="It was May.", retraction="Made up.")
    assert values("a", *notes) == ("It was May.", "Made up.")


def test_an_import_and_an_upload_say_what_editors_hold(site, eve, load, capsys):
    put(site)
    edit(eve, "a", title="Right")
    assert load("id,title\na,Wrong\n") == {"unchanged": 1}
    assert "articles that keep changes made on the desk: 1" in capsys.readouterr().err
    file = file_of("id,title\na,Also wrong\n")
    plan = words_of(eve.post("upload/", file=file, timezone="UTC", encoding="utf-8"))
    assert "0 to change" in plan and "article’s page. a title" in plan


@pytest.mark.slow
def test_an_upgrade_holds_the_desks_earlier_edits_that_still_stand(site, eve):
    long_body = "word " * 5000
    for id in ("edited", "withdrawn", "deleted", "retracted", "undone", "restored"):
        put(site, id, body=long_body, expires_at="2099-01-01T00:00:00Z")
    edit(eve, "edited", title="Second")
    edit(eve, "edited", title="Third", body=long_body + "more")
    eve.changes("keep", "edited")
    edit(eve, "retracted", retraction="Untrue.")
    edit(eve, "undone", title="Second")
    eve.changes("withdraw", "withdrawn", "restored")
    eve.changes("restore", "restored")
    site.http.delete("/articles/deleted")
    # As format 2 left them: nothing was held, so a feed could put a headline back.
    articles.collection().update_many({}, {"$unset": {"held": ""}})
    publishing.publish([{"id": "undone", "title": "undone"}])
    mongo.database()["meta"].update_one({"_id": "format"}, {"$set": {"version": 2}})

    mongo.migrate(upgrade)
    assert {
        each["_id"]: each["held"] for each in articles.collection().find() if "held" in each
    } == {
        "edited": {"title": "edited", "body": None, "expires_at": 4_070_908_800_000},
        "withdrawn": {"withdrawn_at": None},
        "retracted": {"retraction": None},
    }
    assert [("withdrawn_at" in put(site, id)) for id in ("withdrawn", "deleted")] == [True, False]
