"""Which pieces make up a story."""

from dataclasses import replace

import pytest

from newsrec.ops.demo import newsroom as demo
from newsrec.text.arrivals import analysed_on_arrival
from newsrec.text.collection import Collection
from newsrec.text.document import Document
from newsrec.text.stories.given import given_story
from newsrec_core.time import DAY
from tests.text.events import report
from tests.text.prose import headline, newsroom


def piece(number, *events, day=0.0):
    fields = {"number": number, "published_at": round(day * DAY), "body": report(number, *events)}
    return Document.of(fields)


@pytest.fixture
def collection():
    made = Collection()
    made.put(newsroom())
    return made


def arrive(collection, *pieces, **given):
    for each in pieces:
        collection.put([each])
        collection.give_stories([{"number": each.number, **given}])
        collection.story(each.number)


def stories(collection, *numbers):
    return [collection.stories.story_of[number] for number in numbers]


def test_a_story_lives_while_pieces_keep_coming_and_ends_in_silence(collection):
    arrive(collection, *(piece(61 + week, "flood", day=7 * week) for week in range(16)))
    arrive(collection, piece(80, "theft", day=100), piece(81, "flood", day=500))
    assert stories(collection, *range(61, 77), 80, 81) == [61] * 16 + [80, 81]


def test_a_story_may_move_on_from_how_it_began(collection):
    turns = ["flood", "dam", "inquiry", "trial"]
    told = [turns[n // 8 : n // 8 + 2] for n in range(24)]
    arrive(collection, *(piece(61 + n, *events, day=n / 2) for n, events in enumerate(told)))
    assert set(stories(collection, *range(61, 85))) == {61}


def test_two_stories_that_prove_to_be_one_merge(collection):
    arrive(collection, *(piece(61 + n, ("flood", "dam")[n % 2]) for n in range(5)))
    assert stories(collection, 61, 62, 63, 64, 65) == [61, 62, 61, 62, 61]
    arrive(collection, piece(66, "flood", "dam"))
    assert set(stories(collection, *range(61, 67))) == {61}


def test_headlines_that_share_only_their_punctuation_are_not_one_story(collection):
    titles = [
        "«Спартак» обыграл «Зенит»",
        "«Аэрофлот» купил «Победу»",
        "«Зенит» разгромил «Спартак»",
    ]
    for number, title in enumerate(titles, 61):
        arrive(collection, Document.of({"number": number, "published_at": 0, "title": title}))
    assert stories(collection, 61, 62, 63) == [61, 62, 61]


def test_a_round_up_merges_none_of_the_stories_that_it_mentions(collection):
    events = ["flood", "theft", "prize", "strike", "derby", "election"]
    arrive(collection, *(piece(61 + n, events[n % 6]) for n in range(12)), piece(73, *events))
    assert stories(collection, *range(61, 73)) == [*range(61, 67)] * 2


@pytest.mark.parametrize(("field", "values"), [("story", "xy"), ("fixed_story", (61, 62))])
def test_given_stories_take_in_other_pieces_but_never_merge(collection, field, values):
    first, second = ({field: value} for value in values)
    arrive(collection, piece(70, "flood"))
    arrive(collection, piece(61, "flood"), **first)
    arrive(collection, piece(62, "flood"), piece(63, "theft"), **second)
    arrive(collection, piece(64, "flood"))
    x, y = given_story(first), given_story(second)
    assert stories(collection, 70, 61, 62, 63, 64) == [x, x, y, y, x]


def test_a_piece_whose_given_story_is_taken_back_goes_by_its_text(collection):
    arrive(collection, piece(61, "flood"))
    arrive(collection, piece(62, "theft"), story="x")
    collection.put([piece(63, "flood")])
    collection.give_stories([{"number": 63, "story": "x"}])
    arrive(collection, piece(63, "flood"))
    assert stories(collection, 61, 62, 63) == [61, given_story({"story": "x"}), 61]


def test_an_edit_keeps_a_piece_in_its_story_unless_it_changes_the_subject(collection):
    arrive(collection, *(piece(number, "flood") for number in (61, 62, 63)))
    arrive(collection, piece(61, "flood", "dam"))
    assert stories(collection, 61, 62, 63) == [61, 61, 61]
    arrive(collection, piece(61, "theft"))
    assert stories(collection, 61, 62, 63) == [61, 62, 62]


def test_a_rebuilt_collection_carries_a_story_on(collection):
    collection.put([replace(piece(61, "flood"), story=900), piece(62, "flood")])
    assert collection.story(62) == 900


def test_placeholders_are_each_their_own_story(collection):
    arrive(collection, *(headline(number, f"Article {number}") for number in range(61, 66)))
    assert stories(collection, *range(61, 66)) == list(range(61, 66))


def test_in_replay_a_merge_changes_no_earlier_article():
    told = [[f"other{n}x"] for n in range(12)] + [["flood"], ["dam"], ["flood", "dam"], ["dam"]]
    rows = [{"number": n, "published_at": n, "body": report(n, *e)} for n, e in enumerate(told, 1)]
    found = [row["analysis"]["story"] for row in analysed_on_arrival(rows)]
    assert found[-4:] == [13, 14, 13, 13]


@pytest.mark.slow
def test_the_demos_running_stories_are_found_whole_and_apart():
    rows = [row | {"number": n} for n, row in enumerate(demo.articles(1000 * DAY), 1)]
    analysed = [row for row in analysed_on_arrival(rows) if row["tags"]]
    pairs = {(row["tags"][0], row["analysis"]["story"]) for row in analysed}
    assert len(pairs) == len(dict(pairs)) == len({story for _, story in pairs})
