import pytest

from newsrec.text import copies
from newsrec.text.copies import CopySets, Sketched, assign_copy_sets
from newsrec.text.sketch import Sketch, is_copy, sketch
from tests.text.prose import prose

BODY = prose(1, length=400)
WORDS = BODY.split()
FORECAST = (
    "The weather service expects {} across {} on Tuesday, with highs near {} degrees and light "
    "winds from the west. Drivers should check conditions before setting out, and residents can "
    "sign up for alerts on the website of their local council at any time of day."
)


@pytest.mark.parametrize(
    "body",
    [
        BODY,
        BODY + " Reporting by the wire desk. All rights reserved.",
        " ".join(WORDS[:100] + WORDS[180:]),
        " ".join("edited" if place % 40 == 0 else word for place, word in enumerate(WORDS)),
    ],
    ids=["retitled", "credited", "cut", "edited"],
)
def test_a_syndicated_text_is_a_copy(body: str) -> None:
    assert assign_copy_sets({1: sketch("One", BODY), 2: sketch("Other", body)}) == {1: 1, 2: 1}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Article 1", ""), ("Article 2", "")),
        (("Morning briefing", ""), ("Morning briefing", "")),
        (("Morning briefing", BODY), ("Morning briefing", prose(2, length=400))),
        (("Floods", "Subscribe to read on."), ("Elections", "Subscribe to read on.")),
        (("", FORECAST.format("rain", "Kent", 9)), ("", FORECAST.format("snow", "Fife", 1))),
        (("Report", BODY), ("Review", " ".join(WORDS[:80]) + prose(2))),
    ],
    ids=["placeholder", "bare headline", "recurring", "teaser", "template", "quotation"],
)
def test_a_lookalike_is_no_copy(one: tuple[str, str], other: tuple[str, str]) -> None:
    assert not is_copy(sketch(*one), sketch(*other))


def test_the_same_headline_and_short_body_is_a_copy() -> None:
    assert is_copy(sketch("Floods", "Roads shut."), sketch("FLOODS", "Roads  shut.\n"))


def test_a_copy_joins_the_set_of_a_stored_article() -> None:
    stored = Sketched(7, sketch("", BODY), copy_set=3)
    assert CopySets([stored]).add(9, sketch("", BODY + " Ends.")) == 3


def test_boilerplate_under_many_headlines_makes_copies_only_of_the_same_headline() -> None:
    titles = ["Floods", "Elections", "Floods", "Cup final", "Budget", "Strikes", "Strikes"]
    batch = {number: sketch(title, BODY) for number, title in enumerate(titles, 1)}
    assert list(assign_copy_sets(batch).values()) == [1, 2, 1, 4, 5, 6, 6]


def test_a_wire_story_is_one_under_any_number_of_headlines() -> None:
    titles = [" ".join(WORDS[:5]), *(f"Outlet {name} says" for name in "abcdefgh")]
    batch = {number: sketch(title, BODY) for number, title in enumerate(titles, 1)}
    assert set(assign_copy_sets(batch).values()) == {1}


def test_many_copies_take_one_comparison_each(monkeypatch: pytest.MonkeyPatch) -> None:
    compared = []

    def counted(one: Sketch, other: Sketch) -> bool:
        compared.append(one)
        return is_copy(one, other)

    monkeypatch.setattr(copies, "is_copy", counted)
    batch = {number: sketch("", f"{BODY} outlet{number}") for number in range(1, 301)}
    assert set(assign_copy_sets(batch).values()) == {1}
    assert len(compared) < len(batch)
