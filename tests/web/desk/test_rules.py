"""Rules, their preview and "why", as the desk has them."""

import pytest

from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.models import StoredRule
from newsrec.rules.jobs import PACING
from newsrec.storage.log import exposures
from newsrec_core.time import HOUR
from tests.web.desk.staff import Person, audit_trail, fields_of, last_change, number_of, words_of

PIN = {"name": "Lead", "action": "pin", "articles": "a029"}


def test_a_preview_shows_real_readers_pages_and_leaves_no_trace(site, eve):
    site.stock(30)
    for reader, region in (("ann", "north"), ("bob", "south"), ("cy", "south"), ("di", None)):
        site.profile(reader, region=region)
        site.page(reader, limit=1)
    site.settle()
    logged, next_page = exposures.last_sequence(), site.ids("ann", peek="true")

    answer = eve.post(
        "rules/new/", **PIN, regions="North", starts_at="2099-01-01T00:00", preview=""
    )
    assert "25% of pages would change: those of 1 of the latest 4" in words_of(answer)
    assert "Reader 1," in words_of(answer)
    [(_, [(_, before, after)])] = answer.context["examples"]
    assert [line.title for line in before] == next_page
    assert after[0][1:4] == ("a029", "Editor's pick", True)

    Person("sue", "viewer", sees_readers=True).reads("readers/", reader="ann")
    eve.reads("why/", article="a029")
    site.settle()
    assert not StoredRule.objects.exists()
    assert (exposures.last_sequence(), site.ids("ann")) == (logged, next_page)


@pytest.mark.slow
def test_a_rule_is_made_from_ticked_articles_then_edited_ended_and_deleted(site, eve):
    site.stock(30)
    asked = eve.client.get(
        f"/desk/articles/change/?do=rule&article={number_of('a029')}", follow=True
    )
    eve.post("rules/new/", **fields_of(asked) | {"name": "Lead", "action": "pin", "strength": 5})
    path = f"rules/{StoredRule.objects.get().pk}/"
    eve.post(f"{path}edit/", **fields_of(eve.get(f"{path}edit/")) | {"position": 2})
    assert last_change() == ("eve edited rule Lead", {"position": None}, {"position": 2})
    site.settle()
    assert site.ids("ann")[1] == "a029"
    assert "pin Lead" in eve.reads(f"articles/{number_of('a029')}/")

    eve.post(f"{path}end/")
    site.settle()
    assert "a029" not in site.ids("bob")
    assert "Lead" in eve.reads("rules/", ended="")
    eve.post(f"{path}delete/")
    assert audit_trail("rule")[-1] == "eve deleted rule Lead"


def test_conflicts_are_shown_on_saving(site, eve):
    site.stock(30, category="City")
    eve.post("rules/new/", name="No city", action="exclude", categories="city")
    said = words_of(eve.post("rules/new/", **PIN))
    assert "“No city” excludes one of its articles. Exclusion wins." in said


def test_a_bad_rule_is_refused_field_by_field(site, eve):
    def faults(**fields):
        return eve.post("rules/new/", **PIN | fields).context["form"].errors.keys()

    assert faults(articles="", position=0) == {"articles", "position"}
    assert faults(action="must_know", tags="x") == {"reach", "ends_at", "tags"}
    assert faults(starts_at="2030-01-02T00:00", ends_at="2030-01-01T00:00") == {"ends_at"}
    eve.post("rules/new/", **PIN)
    assert faults(action="bury") == {"name"}
    assert StoredRule.objects.get().action == "pin"


def test_two_editors_cannot_silently_overwrite_a_rule(site, eve):
    eve.post("rules/new/", **PIN)
    path = f"rules/{StoredRule.objects.get().pk}/edit/"
    hers = fields_of(eve.get(path))
    Person("max", "editor").post(path, **hers | {"position": 4})
    refused = eve.post(path, **hers | {"position": 2})
    assert (refused.status_code, StoredRule.objects.get().position) == (409, 4)
    assert "position: 4 → 2" in words_of(refused)
    eve.post(path, **fields_of(refused))
    assert StoredRule.objects.get().position == 2


def test_a_must_know_story_shows_its_progress(site, eve, pass_time):
    site.stock(30)
    deadline = format_time(clock.now() + HOUR)[:19]
    eve.post("rules/new/", **PIN | {"action": "must_know"}, reach=80, ends_at=deadline)
    site.page("early")  # before the rule has reached this process
    site.settle()
    site.page("ann")
    PACING.run()
    path = f"rules/{StoredRule.objects.get().pk}/"
    assert "50% 1 of 2 active readers" in eve.reads(path)
    assert "Behind" in eve.reads(path)
    pass_time(2 * HOUR)
    assert "Missed" in eve.reads(path)


def test_why_is_answered_for_a_group(site, eve):
    site.stock(30)
    for reader, gender in (("ann", "female"), ("bea", "female"), ("cy", "male")):
        site.profile(reader, gender=gender)
        site.send((reader, "a001" if reader == "ann" else "a002", "read"))
    site.settle()
    answer = eve.get("why/", article="a001", group="female")
    outcomes = {found.cause: count for found, count, _ in answer.context["outcomes"]}
    assert outcomes == {"read": 1, "shown": 1}
    assert "For a newcomer in this group, it is shown" in words_of(answer)
    assert "No article has this id" in eve.reads("why/", article="nothing")


def test_a_rule_for_a_module_is_previewed_on_the_layouts_that_have_it(site, eve):
    site.stock(30)
    site.publish("advert", kind="sponsored")
    modules = [{"name": "lead", "limit": 2}, {"name": "Side", "list": "latest", "limit": 3}]
    site.http.post("/readers/ann/layout", json={"modules": modules}).raise_for_status()
    site.page("ann")
    site.page("bob")
    site.settle()
    assert "+ Side" in eve.reads("rules/new/")

    rule = PIN | {"articles": "advert", "modules": "side", "lists": "latest"}
    answer = eve.post("rules/new/", **rule, preview="")
    [(_, [(module, _, after)])] = answer.context["examples"]
    assert (module, after[0].title, after[0].reason) == ("Side", "advert", "Sponsored")
    assert "those of 1 of the latest 1 reader" in words_of(answer)
    assert "will be labelled “Sponsored”" in words_of(answer)
    mistyped = words_of(eve.post("rules/new/", **rule | {"modules": "sied"}, preview=""))
    assert "No reader’s recent layout has the module “sied”" in mistyped

    assert "On lists of the latest; in the module side" in words_of(eve.post("rules/new/", **rule))
    site.settle()
    assert "in the module Side, at position 3" in eve.reads("why/", article="advert", module="side")


def test_why_answers_for_every_surface_unless_one_is_named(site, eve):
    site.stock(3)
    for name, scope in {"not in app": {"surfaces": ["app"]}, "cold": {"lists": ["hot"]}}.items():
        site.http.put(f"/rules/{name}", json={"action": "exclude", "articles": ["a001"], **scope})
    site.settle()
    said = eve.reads("why/", article="a001")
    assert "it is not shown through app An editor's rule excludes it: “not in app”" in said
    assert "widget shown" in said
    assert "“cold”: on " in said
    named = eve.reads("why/", article="a001", surface="widget")
    assert "it is shown" in named
    assert "“not in app”: through app" in named
    assert "depends on the surface" not in named + eve.reads("why/", article="a002")
    surfaces = site.http.get("/readers/ann/why/a001").json()["surfaces"]
    assert {s["surface"]: s["shown"] for s in surfaces} == {
        None: True,
        "app": False,
        "widget": True,
    }


@pytest.mark.parametrize("action", ["pin", "boost", "bury", "exclude", "must_know"])
def test_no_rule_is_given_an_end_that_has_passed_without_a_word(site, eve, action):
    site.stock(1)
    rule, past = {"action": action, "articles": "a000", "reach": 80}, "2020-01-01T10:00:00"
    assert "This has passed" in words_of(eve.post("rules/new/", name="r", ends_at=past, **rule))
    assert not StoredRule.objects.exists()
    rule |= {"articles": ["a000"], "reach": 0.8 if action == "must_know" else None}
    answer = site.http.put("/rules/r", json=rule | {"ends_at": f"{past}Z"})
    assert answer.status_code == (400 if action == "must_know" else 201)
    assert "has passed" in answer.text


def test_a_must_know_rule_can_be_ended_now_and_annotated_later(site, eve, pass_time):
    site.stock(1)

    def put(ends_at, **more):
        rule = {"action": "must_know", "articles": ["a000"], "reach": 0.8, **more}
        return site.http.put("/rules/r", json=rule | {"ends_at": format_time(ends_at)}).status_code

    now = clock.now()
    assert [put(now + HOUR), put(now - HOUR), put(now)] == [201, 400, 200]
    pass_time(HOUR)
    assert put(now, note="It went well.") == 200
    path = f"rules/{StoredRule.objects.get().pk}/edit/"
    said = words_of(eve.post(path, **fields_of(eve.get(path)) | {"note": "Very well."}))
    assert "Saved. It has ended" in said
