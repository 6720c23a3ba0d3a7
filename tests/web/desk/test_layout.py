"""The preview of a layout, and layouts on the desk's other pages."""

from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.storage.log import exposures
from newsrec_core.time import HOUR
from tests.web.desk.staff import Person, fields_of, words_of

HOME = [
    {"name": "lead", "limit": 2},
    {"name": "games", "list": "latest", "limit": 3, "category": "Sport"},
]


def serve(site, reader, modules=HOME, **options):
    answer = site.http.post(f"/readers/{reader}/layout", json={"modules": modules}, params=options)
    return answer.raise_for_status().json()


def ids_in(page):
    return {each["name"]: [item["id"] for item in each["items"]] for each in page["modules"]}


def shown(answer):
    modules = answer.context["modules"]
    return {form["name"].value(): [line.title for line in lines] for form, lines, _ in modules}


def press(person, answer, **fields):
    return person.client.get("/desk/layout/", fields_of(answer) | fields, follow=True)


def test_a_preview_is_the_layout_that_the_reader_would_get_and_leaves_no_trace(site):
    site.stock(12, category="City", access="paywall")
    site.stock(6, "s", hours_old=30, category="Sport")
    seen = ids_in(serve(site, "ann"))["games"][0]
    site.send(("ann", seen, "impression"))
    site.settle()
    logged, sue = exposures.last_sequence(), Person("sue", "viewer", sees_readers=True)

    answer = sue.get("layout/", reader="ann")
    assert shown(answer) == ids_in(serve(site, "ann", peek="true"))
    assert fields_of(answer)["2-category"] == "Sport"
    assert f"{seen} seen once" in words_of(answer)
    assert "paid" in words_of(answer)
    assert f"games {seen}" in sue.reads("readers/", reader="ann")
    site.settle()
    assert exposures.last_sequence() == logged


def test_modules_are_added_changed_moved_and_removed_at_an_address_that_can_be_shared(site, eve):
    site.stock(30)
    site.stock(1, "advert", kind="sponsored")
    answer = eve.get("layout/")
    assert list(shown(answer)) == ["lead", "for-you", "most-read", "latest"]
    answer = press(eve, press(eve, answer, remove=2), add="")
    answer = press(eve, answer, **{"4-name": "paid-for", "4-kind": "sponsored", "up": 4})
    answer = press(eve, answer, **{"4-candidates": "a020\r\na021", "preview": ""})
    assert list(shown(answer)) == ["lead", "most-read", "paid-for", "latest"]
    assert (shown(answer)["paid-for"], shown(answer)["latest"]) == (["advert000"], ["a020", "a021"])
    [(address, _)] = answer.redirect_chain
    assert shown(Person("vic", "viewer").client.get(address)) == shown(answer)

    bad = {"1-list": "related", "2-limit": 0, "4-name": "PAID-FOR", "up": "x"}
    faults = [list(form.errors) for form, *_ in press(eve, answer, **bad).context["modules"]]
    assert faults == [["article_id"], ["limit"], [], ["name"]]


def test_why_tells_what_was_passed_over_from_what_was_only_served(site):
    site.stock(30)
    page = serve(site, "ann", HOME[:1])
    first, second = ids_in(page)["lead"]
    site.settle()
    sue = Person("sue", "viewer", sees_readers=True)
    assert "in the module lead" in sue.reads("why/", article=second, reader="ann", module="lead")
    earlier = [format_time(clock.now() - hours * HOUR) for hours in (2, 4, 6)]
    seen = {"reader_id": "ann", "article_id": first, "type": "impression"}
    site.send(*(seen | {"time": time} for time in earlier))
    site.settle()
    assert "passed it over" in sue.reads("why/", article=first, reader="ann", module="lead")
    assert f"off this page Article Published State 1 {first}" in sue.reads("layout/", reader="ann")
