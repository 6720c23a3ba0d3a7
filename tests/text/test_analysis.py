import numpy as np
import pytest

from newsrec.text.analysis import analyse
from newsrec.text.arrivals import analysed_on_arrival
from newsrec.text.collection import Collection
from newsrec.text.document import Document
from newsrec.text.keywords import keywords
from newsrec_core.article import VECTOR_SCALE
from tests.text.prose import document, headline, newsroom, prose


def collected(documents: list[Document]) -> Collection:
    collection = Collection()
    collection.put(documents)
    return collection


def vector(collection: Collection, number: int) -> np.ndarray:
    return np.frombuffer(analyse(collection, number)["vector"], np.int8) / VECTOR_SCALE


@pytest.mark.parametrize(
    "titles",
    [
        ("Bank raises interest rates", "Striker scores twice", "Interest rates hit savers"),
        ("央行宣布上调利率", "前锋梅开二度", "利率上调影响储户"),
        ("日銀が金利を引き上げる", "選手がゴールを決めた", "金利の上昇と日銀の判断"),
        ("ธนาคารขึ้นดอกเบี้ย", "กองหน้ายิงสองประตู", "ดอกเบี้ยกระทบผู้ฝากเงิน"),
    ],
    ids=["English", "Chinese", "Japanese", "Thai"],
)
def test_three_headlines_are_enough(titles: tuple[str, ...]) -> None:
    collection = collected([headline(n, title) for n, title in enumerate(titles, 1)])
    assert next(iter(collection.neighbours(1))) == 3
    assert keywords(titles[0], "", "", collection.index.frequencies)


def test_a_category_is_suggested_only_when_missing_and_clear() -> None:
    collection = collected([*newsroom(), document(61, "money"), headline(62, "Unheard of")])
    suggested = [analyse(collection, number)["category"] for number in (61, 62, 1)]
    assert suggested == ["money", None, None]


def test_no_category_is_suggested_when_neighbours_disagree() -> None:
    split = [document(n, "money", category="ab"[n % 2]) for n in range(1, 21)]
    collection = collected([*split, document(21, "money")])
    assert analyse(collection, 21)["category"] is None


def test_vectors_from_different_collections_can_be_compared() -> None:
    earlier, later = collected(newsroom(120)[:60]), collected(newsroom(120)[60:])
    first = vector(earlier, 1)
    same_topic, other_topic = (first @ vector(later, number) for number in (61, 62))
    assert np.linalg.norm(first) == pytest.approx(1, abs=0.01)
    assert same_topic > other_topic + 0.3


def test_a_later_article_changes_no_earlier_analysis() -> None:
    rows = [
        {"number": 99 - n, "published_at": n, "body": prose(n % 35, ("sport", "arts")[n % 35 % 2])}
        for n in range(40)
    ]
    analysed = list(analysed_on_arrival(rows))
    assert analysed[:20] == list(analysed_on_arrival(rows[:20]))
    assert analysed[35]["copy_of"] == 99
    nearest = np.frombuffer(analysed[30]["analysis"]["neighbours"], np.int32)[:5]
    assert {(99 - number) % 2 for number in nearest.tolist()} == {0}


def test_placeholders_get_no_analysis_and_no_copies() -> None:
    rows = [{"number": n, "published_at": n, "title": f"Article {n % 5}"} for n in range(1, 20)]
    assert list(analysed_on_arrival(rows)) == [row | {"copy_of": row["number"]} for row in rows]
