"""Turns articles and queries into search terms.

A term is a folded word, a stem, or a few neighbouring characters of a script in which a word
can't be told from its neighbours or its particles.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from newsrec.text.language.folding import fold, normalise
from newsrec.text.language.stems import stem, without_particles
from newsrec.text.language.words import (
    HAN,
    HANGUL,
    KANA,
    MAX_CHARACTERS,
    SOUTHEAST_ASIAN,
    spellings,
    unsegmented,
)

_LONGEST = 40  # letters; more make an address or a code
_STEM = "~"  # starts a term that isn't a word as the article has it

_PAIRED = f"{HAN}{KANA}{HANGUL}"
_RUN = re.compile(f"[{_PAIRED}]+|[{SOUTHEAST_ASIAN}]+")
_SPACED_PART = re.compile(f"[^{_PAIRED}{SOUTHEAST_ASIAN}]+")
_SOUTHEAST_ASIAN = re.compile(f"[{SOUTHEAST_ASIAN}]")
_HAN = re.compile(f"[{HAN}]")
_KANA = re.compile(f"[{KANA}]")
_JAPANESE_ENDING = re.compile(f"(?<=[{HAN}])[\u3041-\u309f]+$")
_AS_HIRAGANA = {letter: letter - 0x60 for letter in range(0x30A1, 0x30F7)}

# What a reader may type or leave out: e-mail, d'Or, 1,000.
_JOINT = re.compile(r"(?<=\w)[-‐'’](?=\w)|(?<=\d)[.,](?=\d{3}\b)")
_INSIDE_A_WORD = re.compile("['’\u200c]")
# Arabic and Hebrew join these to the next word, but many words also begin with them.
_CLITICS = re.compile("[وف]?[بلك]?" + "|" + "ו?(?:כ?ש)?[בכלמ]?ה?")
_WITH_COMPOUNDS = {"af", "da", "de", "et", "fi", "hu", "is", "nl", "no", "sv"}
_SHORTEST_PART = 4


@dataclass(frozen=True)
class Wanted:
    """What a query asks of an article in one language."""

    # For each word, the terms of which the article needs one.
    needed: tuple[frozenset[str], ...]
    # The terms of an article that has the query just as it was typed.
    exact: frozenset[str]


def word_terms(text: str, languages: Sequence[str], most_words: int) -> list[str]:
    """Returns the terms of a text's first distinct words, in order."""
    text = normalise(text[:MAX_CHARACTERS])
    joined = " ".join(_JOINT.sub("", chunk) for chunk in text.split() if _JOINT.search(chunk))
    found = list(dict.fromkeys(_whole_words(text)))[:most_words]
    found += list(dict.fromkeys(_whole_words(joined)))[:most_words]
    spoken = tuple(languages)
    return list(dict.fromkeys(term for word in found for term in _terms_of(word, spoken)))


def character_terms(text: str) -> list[str]:
    """Returns the terms that find a word inside a run of an East or Southeast Asian script.

    A dictionary may cut a name one way in a sentence and another way alone, and then not find it.
    """
    runs = _RUN.findall(normalise(text[:MAX_CHARACTERS]))
    return list(dict.fromkeys(term for run in runs for term in (*_ngrams(run), *_HAN.findall(run))))


def compound_terms(text: str, languages: Sequence[str]) -> list[str]:
    """Returns the beginnings and ends of long words, in a language that joins nouns together."""
    if _WITH_COMPOUNDS.isdisjoint(languages):
        return []
    found = []
    for word in _whole_words(text):
        forms = {fold(word), *(stem(word, language) for language in languages)}
        for form in sorted(form for form in forms if len(form) <= _LONGEST):
            for cut in range(_SHORTEST_PART, len(form) - _SHORTEST_PART + 1):
                found += [_STEM + form[:cut], _STEM + form[cut:]]
    return found


def wanted_by(query: str, language: str) -> Wanted:
    """Returns what a query asks for, if it is read in this language."""
    needed: list[frozenset[str]] = []
    exact = {term for run in _RUN.findall(normalise(query)) for term in _ngrams(run)}
    for chunk in normalise(query).split():
        whole = spellings(_JOINT.sub("", chunk), language)
        as_one = _matches_of(whole[0], language) if len(whole) == 1 else set()
        # A short word in kana is dropped as a particle, unless it is all that was typed.
        for word in spellings(chunk, language) or unsegmented(chunk):
            needed += [frozenset(each | as_one) for each in _needed_for(word, language)]
            exact.add(_form(word))
            if language == "vi":  # where accents make another word, which the stem keeps
                exact.update(_terms_of(word, (language,)))
    return Wanted(tuple(dict.fromkeys(needed)), frozenset(exact))


def _needed_for(word: str, language: str) -> Iterator[set[str]]:
    if not _RUN.search(word):
        if fold(word):
            yield _matches_of(word, language)
        return
    bare = _JAPANESE_ENDING.sub("", without_particles(word))
    for part in _SPACED_PART.findall(bare):
        yield _matches_of(part, language)
    for run in _RUN.findall(bare):
        if _KANA.fullmatch(run):  # The dictionary cuts one off a name that it lacks; it's no term.
            continue
        yield from ({ngram, _form(run), _STEM + _form(run)} for ngram in _ngrams(run))


def _matches_of(word: str, language: str) -> set[str]:
    forms = {_form(word), *_stems(word, [language])}
    return forms | {_STEM + form for form in forms}


def _whole_words(text: str) -> Iterator[str]:
    """Yields a text's words but for Chinese and Japanese, whose characters are terms enough."""
    for word in unsegmented(text):
        if not _RUN.search(word):
            yield word
        elif _SOUTHEAST_ASIAN.search(word):
            yield from spellings(word)
        else:
            yield from _SPACED_PART.findall(word)
            yield from re.findall(f"[{HANGUL}]+", word)


@lru_cache(maxsize=30_000)
def _terms_of(word: str, languages: tuple[str, ...]) -> tuple[str, ...]:
    if not (form := _form(word)):
        return ()
    others = _stems(word, languages)
    for part in _parts(word):
        others |= {_form(part), *_stems(part, languages)}
    return form, *(_STEM + other for other in sorted(others - {form}))


def _parts(word: str) -> list[str]:
    """Returns the possible words in a word, such as what follows an apostrophe or a clitic."""
    if word.isascii() and word.isalnum():
        return []
    if _INSIDE_A_WORD.search(word):
        return _INSIDE_A_WORD.split(word)
    if _SOUTHEAST_ASIAN.match(word):  # Longer words inside it are found by their trigrams.
        return [word[:2], word[-2:]]
    form = fold(word)
    return [form[n:] for n in range(1, min(5, len(form) - 1)) if _CLITICS.fullmatch(form[:n])]


def _stems(word: str, languages: Sequence[str]) -> set[str]:
    """Returns a word's stems, both as it is spelled and as a reader types it without accents."""
    return {
        stem(each, language)[:_LONGEST] for each in {word, fold(word)} for language in languages
    }


def _form(word: str) -> str:
    return fold(word)[:_LONGEST]


def _ngrams(run: str) -> list[str]:
    # An alphabet has few pairs of letters, so a long article has nearly all of them.
    size = 3 if _SOUTHEAST_ASIAN.match(run) else 2
    run = fold(run).translate(_AS_HIRAGANA)
    return [run[start : start + size] for start in range(max(1, len(run) - size + 1))]
