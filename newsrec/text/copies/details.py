"""The names, figures and days in a body, which are what a template leaves to be filled in."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cache
from itertools import groupby, islice

import numpy as np
from icu4py.messageformat import MessageFormat

from newsrec.text.language.folding import fold
from newsrec.text.language.hashing import hash_words
from newsrec.text.language.words import words

_MAX_DETAILS = 96
_LEAD_WORDS = 60
# News has its who, where and when in the lead, so one swap there makes other news. Further down
# it takes two figures or three names, since a copy may have another byline or a correction.
_DECISIVE, _FIGURE, _NAME = 6, 3, 2
_NOT_A_DIGIT = re.compile(r"\D")


def details_of(body: list[list[str]], language: str) -> bytes:
    """Returns three 32-bit numbers a detail: the hashes of its context and value, and a weight."""
    details = list(islice(_details(body, language), _MAX_DETAILS))
    contexts, values, weights = zip(*details, strict=True) if details else ((), (), ())
    columns = [hash_words(contexts), hash_words(values), np.array(weights, np.uint32)]
    return np.column_stack(columns).astype("<u4").tobytes()


def details_differ(one: bytes, other: bytes) -> bool:
    """Returns whether, between the same words, two bodies have enough details of their own."""
    first, second = _by_context(one), _by_context(other)
    total = 0
    for context in first.keys() & second.keys():
        ours, theirs = first[context], second[context]
        total += min(
            max((ours[value] for value in ours.keys() - theirs.keys()), default=0),
            max((theirs[value] for value in theirs.keys() - ours.keys()), default=0),
        )
    return total >= _DECISIVE


def is_figure_or_day(word: str, language: str) -> bool:
    return word[0].isdigit() or fold(word) in _days_and_months(language)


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


@cache
def _days_and_months(language: str) -> frozenset[str]:
    """Returns the folded names of the weekdays and months, from ICU's calendar."""
    names = MessageFormat("{day,date,EEEE} {day,date,EEE} {month,date,MMMM}", language or "en")
    dates = ({"day": date(2001, 1, n + 1), "month": date(2001, n, 15)} for n in range(1, 13))
    found = words(" ".join(names.format({**each}) for each in dates))
    # A short form, such as "sun" or "mar", is more often another word.
    return frozenset(word for word in found if len(word) > (3 if word.isascii() else 1))


def _by_context(details: bytes) -> dict[int, dict[int, int]]:
    found: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for context, value, weight in np.frombuffer(details, "<u4").reshape(-1, 3).tolist():
        found[context].setdefault(value, weight)
    return found
