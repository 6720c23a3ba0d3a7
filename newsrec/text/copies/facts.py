"""What tells apart two articles that have nearly the same wording."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
from stopwordsiso import stopwords

from newsrec.text.copies.details import details_differ, details_of, is_figure_or_day
from newsrec.text.language.folding import fold
from newsrec.text.language.hashing import hash_words
from newsrec.text.language.stems import stem
from newsrec.text.language.words import is_unspaced, spellings

_MAX_STEMS = 256
_OPENING_STEMS, _SLUG_WORDS = 10, 4
_FIRST_SENTENCE_WORDS = 30
_stop_words = cache(stopwords)


@dataclass(frozen=True)
class Facts:
    """What one article is about. Each field is an array of 32-bit hashes."""

    subject: bytes = b""  # the headline's stems, without stop words
    names: bytes = b""  # those of them that may be a name, a figure or a day
    vocabulary: bytes = b""  # the body's distinct stems, in order
    lead_names: bytes = b""  # the stems in its first sentence that may be names
    details: bytes = b""  # from `details_of`

    @property
    def has_subject(self) -> bool:
        """Whether the headline is more than a label of one word."""
        return len(_unpacked(self.subject)) > 1


def facts_of(title: str, body: list[list[str]], language: str) -> Facts:
    """Returns the facts of an article, given its headline and the clauses of its body."""
    headline = spellings(title, language)
    body = _without_headline(body, headline)
    subject = [word for word in headline if _has_meaning(word, language)]
    names = [word for word in subject if not word.islower() or is_figure_or_day(word, language)]
    stems = dict.fromkeys(stem(word, language) for clause in body for word in clause)
    return Facts(
        subject=_packed({stem(word, language): None for word in subject}),
        names=_packed({stem(word, language): None for word in names}),
        vocabulary=_packed(islice(stems, _MAX_STEMS)),
        lead_names=_packed({stem(word, language): None for word in _lead_names(body)}),
        details=details_of(body, language),
    )


def support(headline: Facts, body: Facts) -> float:
    """Returns the share of one article's subject that another's body has, less for a short one."""
    subject = set(_unpacked(headline.subject))
    return len(subject.intersection(_unpacked(body.vocabulary))) / (len(subject) + 1)


def are_other_news(one: Facts, other: Facts) -> bool:
    """Returns whether two articles fill in their shared wording with different facts."""
    return (
        _subjects_differ(one, other)
        or _only_names_differ(one, other)
        or details_differ(one.details, other.details)
        or (_has_own_teaser(one, other) and _has_own_teaser(other, one))
    )


def _subjects_differ(one: Facts, other: Facts) -> bool:
    """Returns whether each headline is about something that the other article never mentions."""
    subjects = [set(_unpacked(each.subject)) for each in (one, other)]
    bodies = [set(_unpacked(each.vocabulary)) for each in (one, other)]
    own = [subjects[0] - subjects[1], subjects[1] - subjects[0]]
    reported = [own[0] & bodies[0] - bodies[1], own[1] & bodies[1] - bodies[0]]
    if all(reported):
        return True
    # A new headline often has a word that no body has. It counts only as a name in a template.
    names = set(_unpacked(one.names + other.names))
    shared = len(subjects[0] & subjects[1])
    if not all(0 < len(each) <= shared and each <= names for each in own):
        return False
    return any(reported) or not (own[0] & bodies[1] or own[1] & bodies[0])


def _only_names_differ(one: Facts, other: Facts) -> bool:
    """Returns whether a name in the first sentence is all that was changed in a body.

    An editor's changes are spread over a text. So this needs no capitals to know a name by.
    """
    bodies = [set(_unpacked(each.vocabulary)) for each in (one, other)]
    own = [bodies[0] - bodies[1], bodies[1] - bodies[0]]
    names = [own[n].intersection(_unpacked(each.lead_names)) for n, each in enumerate((one, other))]
    return all(names) and (own[0] == names[0] or own[1] == names[1])


def _lead_names(body: list[list[str]]) -> list[str]:
    """Returns the first words that aren't in small letters, but for a dateline's or a byline's."""
    prose = (word for clause in body if len(clause) > _SLUG_WORDS for word in clause)
    first = islice(prose, _FIRST_SENTENCE_WORDS)
    return [word for word in first if word[0].isalpha() and not word.islower()]


def _has_own_teaser(one: Facts, other: Facts) -> bool:
    """Returns whether a body opens in words of its own, under a column's recurring headline."""
    if not one.subject or one.subject != other.subject or support(one, other) > 1 / 3:
        return False
    opening = set(_unpacked(one.vocabulary)[:_OPENING_STEMS])
    return len(opening.difference(_unpacked(other.vocabulary))) > len(opening) / 3


def _without_headline(body: list[list[str]], headline: list[str]) -> list[list[str]]:
    """Drops the clauses that repeat the headline at the top, where agencies put it."""
    wanted = [fold(word) for word in headline]
    seen: list[str] = []
    starts = set()  # of the headline: at the top, or after a slug
    for count, clause in enumerate(body[: len(headline) + 1], 1):
        if len(seen) <= _SLUG_WORDS:
            starts.add(len(seen))
        seen += map(fold, clause)
        if any(seen[start:] == wanted for start in starts):
            return body[count:]
    return body


def _has_meaning(word: str, language: str) -> bool:
    if is_figure_or_day(word, language):
        return True
    if stop_words := _stop_words(language):
        return (len(word) > 1 or is_unspaced(word)) and word.lower() not in stop_words
    return len(word) > 3 or not word.islower()


def _packed(stems: Iterable[str]) -> bytes:
    return hash_words(stems).astype("<u4").tobytes()


def _unpacked(hashes: bytes) -> list[int]:
    values: list[int] = np.frombuffer(hashes, "<u4").tolist()
    return values
