"""A reader's tastes. Each is worked out at its first use, since the hot list needs none."""

from functools import cached_property

from newsrec_core.arrays import Floats, Numbers, Records
from newsrec_core.catalogue import Catalogue
from newsrec_core.event import EventType
from newsrec_core.interest import interest_weights
from newsrec_core.taste import Taste, endorsements
from newsrec_core.text_taste import TextTaste


class Tastes:
    def __init__(
        self, acts: Records, acted_on: Numbers, counts: list[int], catalogue: Catalogue, time: int
    ) -> None:
        self._acts, self._acted_on, self._counts = acts, acted_on, counts
        self._catalogue, self._time = catalogue, time

    @cached_property
    def weights(self) -> Floats:
        """Each act's weight; see `interest_weights`."""
        return interest_weights(self._acts, self._time)

    @cached_property
    def categories(self) -> Taste:
        return Taste.of(self._catalogue.category, self._acted_on, self.weights)

    @cached_property
    def publishers(self) -> Taste:
        return Taste.of(self._catalogue.publisher, self._acted_on, self.weights)

    @cached_property
    def endorsed(self) -> dict[int, float]:
        """By category: the likes, collections and shares of late, the most first."""
        if not any(self._counts[EventType.LIKE :]):
            return {}
        category, types = self._catalogue.category, self._acts["type"]
        return endorsements(category, self._acted_on, types, self.weights)

    @cached_property
    def text(self) -> TextTaste | None:
        return TextTaste.of(self._catalogue, self._acted_on, self.weights, self._time)

    @cached_property
    def disliked_text(self) -> TextTaste | None:
        if not self._counts[EventType.DISLIKE]:
            return None
        return TextTaste.of(self._catalogue, self._acted_on, -self.weights, self._time)
