from collections import Counter, defaultdict
from itertools import pairwise
from random import Random

import pytest

from newsrec.ops.demo import newsroom, population
from newsrec.ops.demo.audience import Audience, HeadlineEffect
from newsrec.ops.demo.places import ShownPage
from newsrec_core.article import Article
from newsrec_core.time import HOUR, MINUTE

NOW = 1_800_000_000_000
ARTICLE = {
    row["id"]: Article(
        *(number, row["id"], row["published_at"]),
        category=row["category"],
        tags=tuple(row["tags"]),
        paywalled=row["access"] == "paywall",
    )
    for number, row in enumerate(newsroom.articles(NOW), 1)
}
READER = {reader["id"]: reader for reader in population.profiles()}
PAYING = {id for id, reader in READER.items() if reader["subscriber"]}


def at_random(reader, place, time, last):
    """A page of any five articles, of which the first has the headline `Bait`."""
    articles = Random(time).sample(list(ARTICLE.values()), 5)
    return ShownPage(f"page-{time}", list(zip(articles, ["Bait", *"bcde"], strict=True)))


@pytest.fixture(scope="module")
def events():
    audience = Audience(NOW, at_random, PAYING, {"Bait": HeadlineEffect(pull=2, stay=0.1)})
    ends = range(NOW + MINUTE, NOW + 3 * HOUR, MINUTE)
    return [event for end in ends for event in audience.events_until(end, lambda _: 1200)]


def of_type(events, kind):
    return [event for event in events if event["type"] == kind]


def test_some_readers_keep_their_age_or_gender_to_themselves():
    assert len(READER) == 400
    for column in ("age", "gender"):
        assert 20 < sum(reader[column] is None for reader in READER.values()) < 80


def test_visits_carry_on_from_call_to_call_in_order(events):
    assert all(first["time"] <= second["time"] for first, second in pairwise(events))
    read_at = {(e["reader_id"], e["article_id"]): e["time"] for e in of_type(events, "read")}
    waits = [e["time"] - read_at[e["reader_id"], e["article_id"]] for e in of_type(events, "like")]
    assert max(waits) > 2 * MINUTE


def test_nothing_happens_on_a_site_with_no_articles():
    audience = Audience(NOW, lambda *_: ShownPage("empty", []), (), {})
    assert audience.events_until(NOW + HOUR, lambda _: 100) == []


def test_readers_read_only_what_they_saw_and_react_only_to_what_they_read(events):
    done = set()
    for event in (each for each in events if each["article_id"]):
        card = event["request_id"], event["article_id"]
        before = {"impression": "impression", "read": "impression"}.get(event["type"], "read")
        done.add((*card, event["type"]))
        assert (*card, before) in done


def test_only_those_who_dont_pay_meet_the_wall_and_some_then_do(events):
    paying, walled = set(PAYING), set()
    for event in events:
        if event["type"] == "paywall":
            assert ARTICLE[event["article_id"]].paywalled
            assert event["reader_id"] not in paying
            walled.add(event["reader_id"])
        elif event["type"] == "subscribe":
            paying.add(event["reader_id"])
    assert set() < paying - PAYING < walled
    assert set() < {event["reader_id"] for event in of_type(events, "register")} < walled


def test_each_group_reads_its_own_sections_most(events):
    sections = defaultdict(Counter)
    for event in of_type(events, "read"):
        if (reader := READER.get(event["reader_id"])) and reader["age"] and reader["gender"]:
            group = (reader["gender"], reader["age"] < 23)
            sections[group][ARTICLE[event["article_id"]].category] += 1
    for group, leaning in population.GROUP_SECTIONS.items():
        assert {section for section, _ in sections[group].most_common(2)} == set(leaning)


def test_readers_in_one_group_differ():
    alike = [r for r in population.regulars() if r.gender == "female" and (r.age or 0) >= 23]
    assert len({max(reader.taste, key=reader.taste.get) for reader in alike}) >= 4


def test_bait_is_clicked_more_and_read_less(events):
    seen, read = (
        Counter(e["position"] for e in of_type(events, k)) for k in ("impression", "read")
    )
    assert read[1] / seen[1] > 1.3 * read[2] / seen[2]
    assert max(e["dwell_seconds"] for e in of_type(events, "read") if e["position"] == 1) <= 18
