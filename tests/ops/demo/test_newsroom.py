from collections import Counter
from importlib.resources import files
from itertools import combinations

from newsrec.ops.demo import newsroom
from newsrec_core.time import HOUR

NOW = 1_800_000_000_000
ARTICLES = newsroom.articles(NOW)


def test_the_same_articles_are_todays_news_on_any_day() -> None:
    day = 24 * HOUR
    moved = [article | {"published_at": article["published_at"] + day} for article in ARTICLES]
    assert newsroom.articles(NOW + day) == moved


def test_articles_span_sixty_hours_and_plenty_are_fresh() -> None:
    hours = [(NOW - article["published_at"]) / HOUR for article in ARTICLES]
    assert min(hours) > 0
    assert 55 < max(hours) <= 60
    assert sum(age <= 3 for age in hours) >= 20


def test_no_two_articles_share_an_id_or_a_headline() -> None:
    assert len({article["id"] for article in ARTICLES}) == len(ARTICLES)
    assert len({article["title"] for article in ARTICLES}) == len(ARTICLES)


def test_every_section_and_publisher_can_fill_a_page() -> None:
    for column, expected in (("category", 8), ("publisher", 4)):
        counts = Counter(article[column] for article in ARTICLES)
        assert len(counts) == expected
        assert min(counts.values()) >= 10


def test_every_article_and_file_says_that_it_is_invented() -> None:
    for article in (*ARTICLES, *newsroom.archive(NOW)):
        assert article["extra"] == {"fictional": True, "written_by": "a language model"}
    for file in (files("newsrec.ops.demo") / "articles").iterdir():
        assert file.read_text("utf-8").startswith("# Fictional, and written by a language model.")


def test_every_picture_belongs_to_an_article() -> None:
    drawn = {
        f"/static/demo/{file.name}" for file in (files("newsrec.ops.demo") / "pictures").iterdir()
    }
    assert {article["image_url"] for article in ARTICLES} == {*drawn, None}


def test_a_body_is_a_few_unbroken_paragraphs() -> None:
    for article in ARTICLES:
        paragraphs = article["body"].split("\n\n")
        assert 2 <= len(paragraphs) <= 3, article["id"]
        assert "\n" not in "".join(paragraphs), article["id"]
        assert 70 <= len(article["body"].split()) <= 110, article["id"]


def test_running_stories_have_several_pieces_each() -> None:
    pieces = Counter(tag for article in ARTICLES for tag in article["tags"])
    assert len(pieces) >= 8
    assert min(pieces.values()) >= 3


def test_two_articles_are_lightly_edited_copies_from_another_publisher() -> None:
    words = {article["id"]: set(article["body"].split()) for article in ARTICLES}
    copies = [
        (first, second)
        for first, second in combinations(ARTICLES, 2)
        if len(words[first["id"]] & words[second["id"]]) > 0.8 * len(words[first["id"]])
    ]
    assert len(copies) == 2
    for original, copy in copies:
        assert original["publisher"] != copy["publisher"]
        assert original["body"] != copy["body"]
