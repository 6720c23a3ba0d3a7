"""Put articles into sets of copies as they arrive."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from newsrec.text.sketch import Sketch, is_copy

# Bounds on an article's work when thousands are written from one template.
_ARTICLES_PER_KEY = 32
_COMPARISONS = 16


@dataclass(frozen=True)
class Sketched:
    """An article that is already in a copy set, which is named by the number of its first."""

    number: int
    sketch: Sketch
    copy_set: int


def assign_copy_sets(batch: Mapping[int, Sketch], known: Iterable[Sketched] = ()) -> dict[int, int]:
    """The copy set of each article number in the batch: its own number if it copies none.

    `known` is the stored articles that share a key with the batch. Their sets never change, so a
    write touches no other article; a text that resembles two sets joins the likelier one. An
    article that is written again passes its new sketch in `batch`, and its old one is ignored. If
    a set is named after it, put that set's other articles in `batch` too, so that they can part.
    """
    seen = _Seen()
    for article in sorted(known, key=lambda article: article.number):
        if article.number not in batch:
            seen.add(article)
    copy_sets = {}
    for number, sketch in sorted(batch.items()):
        original = seen.original_of(sketch)
        copy_sets[number] = original.copy_set if original else number
        seen.add(Sketched(number, sketch, copy_sets[number]))
    return copy_sets


class _Seen:
    """One article for each distinct sketch, found by that sketch or by its keys."""

    def __init__(self) -> None:
        self._by_data: dict[bytes, Sketched] = {}
        self._by_key: defaultdict[int, list[bytes]] = defaultdict(list)

    def add(self, article: Sketched) -> None:
        data = article.sketch.data
        if not data or data in self._by_data:
            return
        self._by_data[data] = article
        for key in article.sketch.keys:
            self._by_key[key].append(data)

    def original_of(self, sketch: Sketch) -> Sketched | None:
        if identical := self._by_data.get(sketch.data):
            return identical
        shared_keys = Counter(
            data for key in sketch.keys for data in self._by_key.get(key, [])[-_ARTICLES_PER_KEY:]
        )
        likely = (self._by_data[data] for data, _ in shared_keys.most_common(_COMPARISONS))
        return next((article for article in likely if is_copy(sketch, article.sketch)), None)
