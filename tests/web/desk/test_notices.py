"""An editor rewords or removes a correction or a retraction."""

import pytest

from newsrec.articles.corrections import notices_of
from newsrec.storage import articles
from newsrec_core.time import MINUTE
from tests.web.app.readers import Reader
from tests.web.desk.staff import fields_of, last_change, number_of, words_of

TAKEN_BACK = ["tram", "An earlier note on this article was a mistake, and has been taken back."]


def notes():
    return [notice.note for notice in notices_of(articles.get("tram"))]


@pytest.fixture
def later(site, pass_time):
    def wait():
        pass_time(MINUTE)
        site.settle()

    return wait


@pytest.fixture
def readers(site, later):
    """Gives "tram" a wrong note. Returns a reader who was told of it, and one who wasn't yet."""

    def give(kind="correction"):
        site.publish("tram", body="It cost nine million.")
        later()
        told, away = Reader(), Reader()
        told.read("tram")
        away.read("tram")
        later()
        site.publish("tram", body="It cost six million.", **{kind: "Wrong."})
        later()
        assert "Wrong." in told.open("/").alerts[1]
        return told, away

    return give


@pytest.fixture
def mend(eve, later):
    def post(place=-1, **fields):
        key = notices_of(articles.get("tram"))[place].key
        path = f"articles/{number_of('tram')}/notes/{key}/"
        assert path in eve.get(f"articles/{number_of('tram')}/").text
        later()
        said = words_of(eve.post(path, **fields))
        later()
        return said, path

    return post


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["correction", "retraction"])
def test_a_removed_note_reaches_nobody_else_and_those_who_saw_it_are_told(
    site, eve, readers, mend, later, kind
):
    told, away = readers(kind)
    saw_it_on_the_page = Reader()
    saw_it_on_the_page.read("tram")
    said, path = mend(remove="")
    assert "Removed." in said
    assert last_change() == (
        f"eve removed a {kind} of article tram",
        {kind: "Wrong."},
        {kind: None},
    )
    assert "removed already" in words_of(eve.post(path, remove=""))
    for fields in ({}, {kind: "Wrong."}):
        site.publish("tram", body="It cost six million.", **fields)
    later()
    assert (notes(), site.get("/articles/tram")[kind]) == ([], None)
    assert [told.open("/").alerts for _ in range(2)] == [TAKEN_BACK, []]
    assert away.open("/").alerts == []
    # Opening a retracted article's page is no read, and leaves no record.
    assert saw_it_on_the_page.open("/").alerts == (TAKEN_BACK if kind == "correction" else [])
    front = Reader().open("/")
    assert (front.titles(), front.texts("span[@class='flag']")) == (["tram"], [])


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "again"), [("correction", ""), ("retraction", "on")])
def test_new_words_replace_the_old_and_are_told_again_only_if_asked(
    site, readers, mend, later, kind, again
):
    told, away = readers(kind)
    assert "Reworded." in mend(note="Right.", tell_again=again)[0]
    site.publish("tram", body="It cost six million.", **{kind: "Wrong."})
    later()
    assert (notes(), site.get("/articles/tram")[kind]) == (["Right."], "Right.")
    [_, alert] = away.open("/").alerts
    assert alert.endswith("Right.")
    assert told.open("/").alerts == (["tram", alert] if again else [])


def test_an_earlier_note_is_mended_alone_and_letting_go_does_not_bring_one_back(site, eve, mend):
    for note in ("First.", "Second.", "Third."):
        site.publish("tram", correction=note)
    assert "those words already" in mend(0, note="Second.")[0]
    assert "Nothing was changed" in mend(0, note="First.")[0]
    mend(0, note="The first.")
    mend(remove="")
    eve.post(f"articles/{number_of('tram')}/let-go/", field="correction")
    assert notes() == ["The first.", "Second."]
    eve.changes("correct", "tram", value="Third.")
    site.publish("tram", correction="Fourth.")
    assert notes() == ["The first.", "Second.", "Third.", "Fourth."]


def test_emptying_the_field_on_the_form_removes_the_note(site, eve):
    site.publish("tram", correction="Wrong.")
    path = f"articles/{number_of('tram')}/edit/"
    eve.post(path, **fields_of(eve.get(path)) | {"correction": ""})
    site.publish("tram", correction="Wrong.")
    assert notes() == []


def test_a_correction_is_removed_from_many_at_once(site, eve):
    site.publish("cup")
    site.publish("tram", correction="Right.")
    eve.changes("correct", "cup", "tram", value="Wrong.")
    assert "Changed 2 articles" in words_of(eve.changes("uncorrect", "cup", "tram"))
    assert (notes(), notices_of(articles.get("cup"))) == (["Right."], [])
    assert last_change()[0].startswith("eve removed a correction of")


def test_the_api_mends_a_note_and_says_whether_it_did(site):
    site.publish("tram", correction="Wrong.")

    def amend(note, **more):
        body = {"kind": "correction", "note": note, **more}
        return site.http.post("/articles/tram/notices/amend", json=body)

    assert [amend("Wrong.", new_note="Right.").json()["changed"] for _ in range(2)] == [True, False]
    assert [each["note"] for each in site.get("/articles/tram/notices")["items"]] == ["Right."]
    for unclear in ({}, {"new_note": ""}, {"new_note": "Both.", "remove": True}):
        assert amend("Right.", **unclear).status_code == 400
    assert amend("Right.", remove=True).json() == {"changed": True, "items": []}


def test_the_articles_form_says_where_a_correction_is_mended(site, eve):
    site.publish("a", correction="A typpo.")
    assert "press “Reword or remove”" in words_of(eve.get(f"articles/{number_of('a')}/edit/"))
