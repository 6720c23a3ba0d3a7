import pytest

from newsrec.models import HeadlineTest
from tests.headlines.newsroom import BOLD, OWN, VARIANTS, Newsroom
from tests.web.desk.staff import fields_of, number_of, words_of


@pytest.fixture
def newsroom(site):
    return Newsroom(site)


@pytest.fixture
def path(newsroom):
    return f"articles/{number_of('bridge')}/headlines/"


def test_an_editor_starts_a_test_watches_it_and_picks_a_winner(site, eve, newsroom, path):
    typed = {"C-title": "<b>Bridge</b> is back"}
    form, other_tab = (fields_of(eve.get(f"{path}new/")) | typed for _ in range(2))
    assert "It is running" in words_of(eve.post(f"{path}new/", **form))
    assert "running already" in words_of(eve.post(f"{path}new/", **other_tab))
    newsroom.show("A", 50, 5)
    newsroom.show("B", 50, 15)
    site.settle()
    for page in (path, "headlines/", path.removesuffix("headlines/")):
        assert "“<b>Bridge</b> is back” leads after 100 showings" in eve.reads(page)

    test = HeadlineTest.objects.get().pk
    for _ in range(2):
        assert "have this headline now" in words_of(eve.post(f"{path}end/", test=test, winner="B"))
    assert "already ended" in words_of(eve.post(f"{path}end/", test=test, stop=""))
    assert "no longer" in words_of(eve.post(f"{path}end/", test=test, remove=""))
    site.settle()
    assert newsroom.card("ann")["title"] == OWN


def test_a_form_with_a_fault_starts_nothing_and_keeps_what_was_typed(eve, path):
    faults = {
        "from 2 to 8": {},
        "same headline": {"B-title": OWN},
        "needs a headline": {"H-image_url": "https://example.com/a.jpg"},
        "Correct the marked fields": {"B-title": BOLD, "B-image_url": "a.jpg"},
    }
    for said, typed in faults.items():
        answer = eve.post(f"{path}new/", **{"A-title": OWN} | typed)
        assert said in words_of(answer)
        assert typed.items() <= fields_of(answer).items()
    assert not HeadlineTest.objects.exists()


def test_a_stale_page_leaves_a_later_test_alone(eve, newsroom, path):
    newsroom.start()
    first, form = HeadlineTest.objects.get().pk, fields_of(eve.get(f"{path}new/"))
    other_tab = fields_of(eve.get(f"{path}new/"))
    assert "running already" in words_of(eve.post(f"{path}new/", **other_tab))
    newsroom.start([VARIANTS[0], {"title": "A later idea"}])

    for button in ({"stop": ""}, {"winner": "bold"}, {"remove": ""}):
        eve.post(f"{path}end/", test=first, **button)
    refused = eve.post(f"{path}new/", **form)
    assert "Another test was started" in words_of(refused)
    assert (newsroom.result()["state"], newsroom.figures("name")) == ("running", ["plain", "B"])
    assert "It is running" in words_of(eve.post(f"{path}new/", **fields_of(refused)))
