"""Weighs what the text says against what readers did."""

from collections.abc import Mapping

from newsrec.related.covisitation import CoRead
from newsrec_core.time import DAY

# With so many shared readers beyond chance, co-reading is half believed.
_HALF_BELIEF_READERS = 10
# Scores count relative to the article's best, unless even that is as faint as this.
_FAINT_SCORE = 0.05
# Of two articles that are about as alike, the one from the same days is likelier the same story.
_SAME_TIME_BONUS, _HALF_BONUS_APART = 0.1, 3 * DAY


def timely(score: float, apart: int) -> float:
    """Returns a text's score, a little less for articles that were published far apart."""
    bonus = _SAME_TIME_BONUS / (1 + abs(apart) / _HALF_BONUS_APART)
    return score * (1 + bonus) / (1 + _SAME_TIME_BONUS)


def blend(by_text: Mapping[int, float], by_readers: CoRead) -> dict[int, float]:
    """Returns scores from 0 to 1, taking text and readers as independent chances of a relation.

    So text decides for an unread article, readers for one with no text to speak of, and an
    article that both name beats one that either names alone.
    """
    blended = dict(by_text)
    if not len(by_readers.numbers):
        return blended
    belief = by_readers.evidence / (by_readers.evidence + _HALF_BELIEF_READERS)
    chances = belief * by_readers.scores / max(by_readers.scores[0], _FAINT_SCORE)
    for number, chance in zip(by_readers.numbers.tolist(), chances.tolist(), strict=True):
        blended[number] = 1 - (1 - blended.get(number, 0)) * (1 - chance)
    return blended
