"""Puts articles into sets of copies as they arrive."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from newsrec.text.copies.facts import are_other_news, support
from newsrec.text.copies.sketch import Sketch, is_copy

# Bounds on an article's work when thousands are written from one template.
_ARTICLES_PER_KEY = 32
_COMPARISONS = 16
_SAMPLED = 8
# A story's body has the words of its headlines: some of most, or all of one. A paywall's notice
# or a footer has next to none, and is seldom long, so a long body needs fewer.
_LENGTHS, _MIN_MEAN_SUPPORTS, _FULL_SUPPORT = (150, 300), (0.3, 0.2), 0.75
# Headlines of one word show nothing, so under them a long body passes for a story, up to a point.
_LONG_BODY, _MOST_LABELS = 150, 3


@dataclass(frozen=True)
class Sketched:
    """An article that is in a copy set, which is named by the number of its first."""

    number: int
    sketch: Sketch
    copy_set: int
    boilerplate: bool = False


class CopySets:
    """The sets of copies. A text that resembles two joins the likelier, so sets never merge.

    A set parts only when its body turns out to be boilerplate.
    """

    def __init__(self, known: Iterable[Sketched] = ()) -> None:
        self.articles: dict[int, Sketched] = {}
        self._by_digest: dict[bytes, int] = {}
        self._by_key: defaultdict[int, list[int]] = defaultdict(list)
        self._members: defaultdict[int, list[int]] = defaultdict(list)
        for article in sorted(known, key=lambda article: article.number):
            self._keep(article)

    def add(self, number: int, sketch: Sketch) -> int:
        """Adds an article, and returns its copy set: its own number if it copies none."""
        original = self._original_of(sketch)
        if original and original.boilerplate:
            sketch = sketch.verbatim()
            original = self.articles.get(self._by_digest.get(sketch.digest, 0))
        self._keep(Sketched(number, sketch, original.copy_set if original else number))
        if original and self._is_boilerplate(original.copy_set):
            self._split(original.copy_set)
        return self.articles[number].copy_set

    def _keep(self, article: Sketched) -> None:
        number, sketch = article.number, article.sketch
        self.articles[number] = article
        if not sketch.data:
            return
        if self._by_digest.setdefault(sketch.digest, number) == number:
            self._members[article.copy_set].append(number)
            for key in sketch.keys:
                self._by_key[key].append(number)

    def _original_of(self, sketch: Sketch) -> Sketched | None:
        if identical := self._by_digest.get(sketch.digest):
            return self.articles[identical]
        shared_keys = Counter(
            number for key in sketch.keys for number in self._by_key[key][-_ARTICLES_PER_KEY:]
        )
        likely = (self.articles[number] for number, _ in shared_keys.most_common(_COMPARISONS))
        return next((article for article in likely if self._may_join(sketch, article)), None)

    def _may_join(self, sketch: Sketch, article: Sketched) -> bool:
        """Checks the set's others too, or a text that names no town would link two that do."""
        if not is_copy(sketch, article.sketch):
            return False
        others = (each for each in self._sample(article.copy_set) if each is not article.sketch)
        return not any(are_other_news(sketch.facts, each.facts) for each in others)

    def _sample(self, copy_set: int) -> list[Sketch]:
        return [self.articles[number].sketch for number in self._members[copy_set][:_SAMPLED]]

    def _is_boilerplate(self, copy_set: int) -> bool:
        """Returns whether a set's body is about none of the headlines that it stands under."""
        sketches = list({each.headline: each for each in self._sample(copy_set)}.values())
        if len(sketches) < 2:
            return False
        # Each headline is looked for in another's body, since a notice may repeat its own.
        supports = [support(each.facts, sketches[n - 1].facts) for n, each in enumerate(sketches)]
        better_half = sorted(supports, reverse=True)[: len(supports) // 2 + 1]
        length = min(each.length for each in sketches)
        needed = np.interp(length, _LENGTHS, _MIN_MEAN_SUPPORTS)
        if fmean(better_half) >= needed or max(supports) >= _FULL_SUPPORT:
            return False
        return (
            sum(each.facts.has_subject for each in sketches) > 1
            or len(sketches) > _MOST_LABELS
            or length < _LONG_BODY
        )

    def _split(self, copy_set: int) -> None:
        """Splits a boilerplate set. Its sketches stay, so the boilerplate is known next time."""
        del self._members[copy_set]
        for article in [each for each in self.articles.values() if each.copy_set == copy_set]:
            first = self._by_digest[article.sketch.digest]
            self.articles[article.number] = replace(article, copy_set=first, boilerplate=True)


def assign_copy_sets(batch: Mapping[int, Sketch]) -> dict[int, int]:
    """Returns the copy set of each article number, once all have arrived in order of number."""
    copy_sets = CopySets()
    for number, sketch in sorted(batch.items()):
        copy_sets.add(number, sketch)
    return {number: article.copy_set for number, article in copy_sets.articles.items()}
