"""The names, figures and days that tell apart two articles with nearly the same wording."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import groupby, islice

import numpy as np
from icu4py.messageformat import MessageFormat
from stopwordsiso import stopwords

from newsrec.text.folding import fold
from newsrec.text.hashing import hash_words
from newsrec.text.stems import stem
from newsrec.text.words import spellings, words

_MAX_STEMS, _MAX_DETAILS = 256, 96
_LEAD_WORDS = 60
# News has its who, where and when in the lead, so one swap there makes other news. Further down
# it takes two figures or three names, since a copy may have another byline or a correction.
_DECISIVE, _FIGURE, _NAME = 6, 3, 2
_OPENING_STEMS, _SLUG_WORDS = 10, 4
_NOT_A_DIGIT = re.compile(r"\D")


@dataclass(frozen=True)
class Facts:
    """What one article is about. Each field is an array of 32-bit hashes."""

    subject: bytes = b""  # the headline's stems, without stop words
    names: bytes = b""  # those of them that may be a name, a figure or a day
    vocabulary: bytes = b""  # the body's distinct stems, in order
    details: bytes = b""  # for each name, figure or day of the body: its context, itself, a weight

    @property
    def has_subject(self) -> bool:
        """Whether the headline is more than a label of one word."""
        return len(_unpacked(self.subject)) > 1


def facts_of(title: str, body: list[list[str]], language: str) -> Facts:
    """Returns the facts of an article, given its headline and the clauses of its body."""
    headline = spellings(title)
    body = _without_headline(body, headline)
    subject = [word for word in headline if _has_meaning(word, language)]
    names = [word for word in subject if not word.islower() or _is_figure_or_day(word, language)]
    stems = dict.fromkeys(stem(word, language) for clause in body for word in clause)
    details = list(islice(_details(body, language), _MAX_DETAILS))
    contexts, values, weights = zip(*details, strict=True) if details else ((), (), ())
    columns = [hash_words(contexts), hash_words(values), np.array(weights, np.uint32)]
    return Facts(
        subject=_packed({stem(word, language): None for word in subject}),
        names=_packed({stem(word, language): None for word in names}),
        vocabulary=_packed(islice(stems, _MAX_STEMS)),
        details=np.column_stack(columns).astype("<u4").tobytes(),
    )


def support(headline: Facts, body: Facts) -> float:
    """Returns the share of one article's subject that another's body has, less for a short one."""
    subject = set(_unpacked(headline.subject))
    return len(subject.intersection(_unpacked(body.vocabulary))) / (len(subject) + 1)


def are_other_news(one: Facts, other: Facts) -> bool:
    """Returns whether two articles fill in their shared wording with different facts."""
    return (
        _subjects_differ(one, other)
        or _weight_of_swaps(one, other) >= _DECISIVE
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


def _weight_of_swaps(one: Facts, other: Facts) -> int:
    """Adds up the places where, between the same words, each body has a detail of its own."""
    first, second = _by_context(one), _by_context(other)
    total = 0
    for context in first.keys() & second.keys():
        ours, theirs = first[context], second[context]
        total += min(
            max((ours[value] for value in ours.keys() - theirs.keys()), default=0),
            max((theirs[value] for value in theirs.keys() - ours.keys()), default=0),
        )
    return total


def _has_own_teaser(one: Facts, other: Facts) -> bool:
    """Returns whether a body opens in words of its own, under a column's recurring headline."""
    if not one.subject or one.subject != other.subject or support(one, other) > 1 / 3:
        return False
    opening = set(_unpacked(one.vocabulary)[:_OPENING_STEMS])
    return len(opening.difference(_unpacked(other.vocabulary))) > len(opening) / 3


def _without_headline(body: list[list[str]], headline: list[str]) -> list[list[str]]:
    """Drops the clauses that repeat the headline at the top, where agencies put it."""
    wanted, seen = [fold(word) for word in headline], []
    for count, clause in enumerate(body[: len(headline) + 1], 1):
        seen += map(fold, clause)
        if headline and seen[-len(wanted) :] == wanted and len(seen) <= len(wanted) + _SLUG_WORDS:
            return body[count:]
    return body


def _details(body: list[list[str]], language: str) -> Iterator[tuple[str, str, int]]:
    """Yields each name, figure and day, with the two ordinary words before it and the one after."""
    before: list[str] = []
    run: list[tuple[str, int]] = []
    for place, (word, weight) in enumerate(_weighed(body, language)):
        if weight:
            in_lead = place < _LEAD_WORDS
            # A name that starts alike may be the same one, spelled another way. German
            # capitalises every noun, so there a single swap may be only a synonym.
            if in_lead and weight == _NAME and not run and language != "de":
                run.append((word[:3], _DECISIVE))
            run.append((word, _DECISIVE if in_lead and weight == _FIGURE else weight))
            continue
        if run and len(before) == 2:
            context = " ".join([*before, word])
            yield from ((context, value, weight) for value, weight in run)
        before, run = [*before[-1:], word], []


def _weighed(body: list[list[str]], language: str) -> Iterator[tuple[str, int]]:
    """Yields each folded word with its weight as a detail, and then an empty word for the end."""
    days = _days_and_months(language)
    # Any word may have a capital at the start of a clause.
    marked = ((fold(w), n > 0 and w[0].isupper()) for clause in body for n, w in enumerate(clause))
    for is_figure, run in groupby(marked, lambda pair: pair[0][:1].isdigit()):
        if is_figure:  # 1,000 and 1000 are one figure
            yield _NOT_A_DIGIT.sub("", "".join(word for word, _ in run)), _FIGURE
        else:
            yield from ((word, _FIGURE if word in days else _NAME * name) for word, name in run)
    yield "", 0


def _has_meaning(word: str, language: str) -> bool:
    if _is_figure_or_day(word, language):
        return True
    if stop_words := _stop_words(language):
        return len(word) > 1 and word.lower() not in stop_words
    return len(word) > 3 or not word.islower()


def _is_figure_or_day(word: str, language: str) -> bool:
    return word[0].isdigit() or fold(word) in _days_and_months(language)


_stop_words = cache(stopwords)


@cache
def _days_and_months(language: str) -> frozenset[str]:
    """Returns the folded names of the weekdays and months, from ICU's calendar."""
    names = MessageFormat("{day,date,EEEE} {day,date,EEE} {month,date,MMMM}", language or "en")
    dates = ({"day": date(2001, 1, n + 1), "month": date(2001, n, 15)} for n in range(1, 13))
    found = words(" ".join(names.format({**each}) for each in dates))
    # A short form, such as "sun" or "mar", is more often another word.
    return frozenset(word for word in found if len(word) > (3 if word.isascii() else 1))


def _by_context(facts: Facts) -> dict[int, dict[int, int]]:
    found: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for context, value, weight in np.frombuffer(facts.details, "<u4").reshape(-1, 3).tolist():
        found[context].setdefault(value, weight)
    return found


def _packed(stems: Iterable[str]) -> bytes:
    return hash_words(stems).astype("<u4").tobytes()


def _unpacked(hashes: bytes) -> list[int]:
    values: list[int] = np.frombuffer(hashes, "<u4").tolist()
    return values
