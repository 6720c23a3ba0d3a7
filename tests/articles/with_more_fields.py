"""Tests that `test_fields` runs in a process of their own, with `more_fields` declared."""

import json

import pytest

from tests.web.desk.staff import Person, fields_of, last_change, number_of, words_of

GIVEN = {
    "kicker": "Transport",
    "tone": "light",
    "towns": ["Varnmouth", "Elm, Upper"],
    "checked_at": "2026-03-30T12:00:00Z",
    "series": "trams",
    "fact_box": "<b>Nine</b> stops",
}
EMPTY = dict.fromkeys(GIVEN) | {"tone": "plain", "towns": []}
ON_CARDS = ("kicker", "tone", "towns", "checked_at")


def among(fields, names=GIVEN):
    return {name: fields[name] for name in names if name in fields}


def test_they_go_from_a_file_to_the_api_the_card_and_an_export(site, tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.jsonl"
    source.write_text(
        "id,title,kicker,tone,towns,checked_at,series,fact_box\n"
        'tram,Tram,Transport,Light,"Varnmouth|Elm, Upper",2026-03-30 12:00,trams,'
        "<b>Nine</b> stops<script>alert(1)</script>\n"
        "bus,Bus,,,,,,<script>alert(1)</script>\n"
    )
    site.run("import", "articles", source)
    site.settle()
    assert among(site.get("/articles/tram")) == GIVEN
    assert among(site.get("/articles/bus")) == EMPTY
    cards = {card["id"]: among(card) for card in site.page("ann")["items"]}
    assert cards == {"tram": among(GIVEN, ON_CARDS), "bus": among(EMPTY, ON_CARDS)}
    site.run("export", "articles", "--out", out)
    exported = {row["id"]: among(row) for row in map(json.loads, out.read_text().splitlines())}
    assert exported == {"tram": GIVEN, "bus": dict.fromkeys(GIVEN)}


def test_a_put_replaces_them_but_for_one_that_protects(site):
    site.publish("tram", **GIVEN)
    assert among(site.get("/articles/tram")) == GIVEN
    site.publish("tram")
    article = site.get("/articles/tram")
    assert among(article) == EMPTY | {"series": "trams"}
    assert site.http.put("/articles/tram", json=article).json()["version"] == article["version"]


@pytest.mark.parametrize(
    ("name", "value"), [("kicker", "x" * 21), ("tone", "grim"), ("towns", list("abcd"))]
)
def test_the_api_and_the_desk_keep_to_their_limits(site, name, value):
    answer = site.http.put("/articles/tram", json={"title": "Tram", name: value})
    assert answer.status_code == 400
    assert name in answer.text
    typed = {name: "\n".join(value) if isinstance(value, list) else value}
    page = Person("eve", "editor").post("articles/new/", title="Tram", version=0, **typed)
    assert list(page.context["form"].errors) == [name]


def test_the_openapi_document_describes_them(site):
    schemas = site.get("/schema")["components"]["schemas"]
    for name in ("ArticleRequest", "Article"):
        assert among(schemas[name]["properties"]).keys() == GIVEN.keys()
    assert schemas["ArticleRequest"]["properties"]["kicker"]["maxLength"] == 20
    assert among(schemas["Pick"]["properties"]) == {
        "kicker": {"type": "string", "nullable": True},
        "tone": {"type": "string", "enum": ["plain", "light"]},
        "towns": {"type": "array", "items": {"type": "string"}},
        "checked_at": {"type": "string", "format": "date-time", "nullable": True},
    }


def test_an_editor_changes_them_and_the_changes_are_held_and_audited(site):
    site.publish("tram", **GIVEN)
    eve, path = Person("eve", "editor"), f"articles/{number_of('tram')}/"
    form = eve.get(f"{path}edit/")
    assert "Overline Keep it short." in words_of(form)
    assert "fact_box" in form.context["form"].MAIN
    eve.post(f"{path}edit/", **fields_of(form))
    assert site.get("/articles/tram")["held"] == []

    typed = {"kicker": "Trams", "tone": "plain", "towns": "Elm", "checked_at": "2026-04-01T08:00"}
    typed |= {"series": "rails", "fact_box": "<i onclick='go()'>Ten</i>"}
    saved = typed | {"towns": ["Elm"], "checked_at": "2026-04-01T08:00:00Z"}
    saved |= {"fact_box": "<i>Ten</i>"}
    eve.post(f"{path}edit/", **fields_of(form) | typed)
    assert last_change()[1:] == (GIVEN, saved)
    site.publish("tram", **GIVEN)
    assert among(site.get("/articles/tram")) == saved
    assert "Overline" in eve.reads(path)
    assert "Checked at" in eve.reads(path)
