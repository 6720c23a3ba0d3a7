from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median

from newsrec.ops.demo import audience, newsroom
from newsrec_core.time import HOUR

NOW = 1_800_000_000_000
START = NOW - 60 * HOUR
ARTICLES = newsroom.articles(NOW)
ARTICLE = {article["id"]: article for article in ARTICLES}
READER = {reader["id"]: reader for reader in audience.readers()}
EVENTS = audience.events(ARTICLES, START, NOW)
READS = [event for event in EVENTS if event["type"] == "read"]


def test_some_readers_keep_their_age_or_gender_to_themselves() -> None:
    assert len(READER) == 400
    for column in ("age", "gender"):
        assert 20 < sum(reader[column] is None for reader in READER.values()) < 80


def test_sixty_hours_bring_about_eight_thousand_distinct_events() -> None:
    assert 7_000 < len(EVENTS) < 9_000
    assert len({event["id"] for event in EVENTS}) == len(EVENTS)


def test_events_fall_inside_the_interval_and_after_publication() -> None:
    for event in EVENTS:
        assert START <= ARTICLE[event["article_id"]]["published_at"] <= event["time"] < NOW


def test_short_intervals_add_up_to_the_long_one() -> None:
    start = NOW - HOUR // 10
    edges = range(start, NOW + 1, 5_000)
    pieces = [event for span in pairwise(edges) for event in audience.events(ARTICLES, *span)]
    assert pieces
    assert pieces == [event for event in EVENTS if event["time"] >= start]


def test_nothing_happens_on_a_site_with_no_articles() -> None:
    assert audience.events([], NOW - HOUR, NOW) == []


def test_a_busier_site_has_more_events() -> None:
    usual = audience.events(ARTICLES, NOW - HOUR, NOW)
    busy = audience.events(ARTICLES, NOW - HOUR, NOW, visits_per_hour=350)
    assert len(busy) > 5 * len(usual)


def test_reads_are_commonest_and_dislikes_rarest() -> None:
    types = Counter(event["type"] for event in EVENTS)
    assert [name for name, _ in types.most_common()] == [
        "read",
        "like",
        "collect",
        "share",
        "dislike",
    ]


def test_readers_react_only_to_what_they_have_read() -> None:
    read = set()
    for event in EVENTS:
        pair = (event["reader_id"], event["article_id"])
        if event["type"] == "read":
            read.add(pair)
        assert pair in read


def test_each_group_reads_its_own_sections_most() -> None:
    sections: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for event in READS:
        reader = READER[event["reader_id"]]
        if reader["age"] and reader["gender"]:
            group = (reader["gender"], reader["age"] < 23)
            sections[group][ARTICLE[event["article_id"]]["category"]] += 1
    for group, leaning in audience.GROUP_SECTIONS.items():
        assert {section for section, _ in sections[group].most_common(2)} == set(leaning)


def test_readers_in_one_group_differ() -> None:
    sections: dict[str, Counter[str]] = defaultdict(Counter)
    for event in READS:
        reader = READER[event["reader_id"]]
        if reader["gender"] == "female" and (reader["age"] or 0) >= 23:
            sections[reader["id"]][ARTICLE[event["article_id"]]["category"]] += 1
    keen = [counts for counts in sections.values() if counts.total() >= 15]
    assert len({counts.most_common(1)[0][0] for counts in keen}) >= 4


def test_fresh_articles_are_read_more_than_old_ones() -> None:
    recent = [event for event in READS if event["time"] > NOW - 6 * HOUR]
    read = median(ARTICLE[event["article_id"]]["published_at"] for event in recent)
    assert read > median(article["published_at"] for article in ARTICLES) + 6 * HOUR


def test_one_piece_of_a_story_often_leads_to_another() -> None:
    by_reader = sorted(READS, key=lambda event: event["reader_id"])
    stories = [ARTICLE[event["article_id"]]["tags"] for event in by_reader]
    stayed = [first == second for first, second in pairwise(stories) if first]
    assert sum(stayed) / len(stayed) > 0.15
