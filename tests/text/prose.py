"""Made-up prose whose topics and events are known."""

from random import Random

from newsrec.text.document import Document
from newsrec.text.index.terms import count_terms


def prose(seed: int, topic: str = "news", event: str = "", length: int = 200) -> str:
    """Mostly common words, with some of the topic's and of the event's."""
    random = Random(seed)
    kinds = [("common", 300), ("common", 20), (topic, 60), (event, 12) if event else ("rare", 9999)]
    chosen = random.choices(kinds, weights=(4, 3, 2, 1), k=length)
    return " ".join(f"{stem}{random.randrange(size)}" for stem, size in chosen)


def document(
    number: int,
    topic: str = "news",
    *,
    event: str = "",
    time: int = 0,
    category: str = "",
    copy_of: int | None = None,
) -> Document:
    original = copy_of or number
    terms = count_terms("", prose(original, topic, event))
    return Document(number, terms, time, original, category)


def headline(number: int, title: str, *, time: int = 0, category: str = "") -> Document:
    return Document(number, count_terms(title, ""), time, number, category)


def newsroom(size: int = 60) -> list[Document]:
    """Articles from 1 whose topic and category go by their number modulo 3."""
    topics = ("sport", "money", "arts")
    return [document(n, topics[n % 3], category=topics[n % 3]) for n in range(1, size + 1)]
