"""Puts the words of a date into English, by dateparser's lists of each language's words.

dateparser's own parser isn't used, since it takes the first language that fits and fills gaps.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from unicodedata import combining, normalize

# Past these, the most written, rarer languages' abbreviations clash with those of common ones.
COMMON_LANGUAGES = 60

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_FILLERS = ("skip", "pertain", "year", "day", "hour")
_CLOCK = re.compile(
    r"((?<![\d+:-])\d\d?[:h]\d\d(?::\d\d)?|(?<= )\d\d?\.\d\d(?![\d.]))"
    r"(?: ?([ap])\.? ?m\b\.?)?",
    re.IGNORECASE,
)
# Other years are likelier to be those of another calendar.
_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")
_ZONE = re.compile(r"( ?(\b[A-Z]{1,5}\b|[+-]\d\d:?\d\d)){1,2}$")


@dataclass(frozen=True)
class _Vocabulary:
    # Each word's meanings: a month's English name, `am`, `pm`, or "" if it may be left out.
    meanings: dict[str, set[str]]
    pattern: re.Pattern[str]


def translations(text: str, language: str = "") -> set[str]:
    """Returns a date in English, as read in `language`, or else in each language that can read it.

    A language can read a date only if it knows every word.
    """
    clock = _CLOCK.search(text)
    zone = _ZONE.search(text, clock.end()) if clock else None
    if clock:
        text = f"{text[: clock.start()]} {text[clock.end() : zone.start() if zone else None]}"
    time = re.sub("[hH.]", ":", clock[1]) + (f" {clock[2]}m" if clock[2] else "") if clock else ""
    date = _folded(text)
    if not (_YEAR.search(date) and re.search(r"\d\D+\d", date) and any(map(str.isalpha, date))):
        return set()
    own = language.replace("_", "-").partition("-")[0].lower()
    readings = _readings(date, own) or _readings(date, "")
    return {f"{day} {time} {half} {zone[0] if zone else ''}" for day, half in readings}


@lru_cache(maxsize=4096)
def _readings(date: str, language: str) -> set[tuple[str, str]]:
    found = (_reading(date, _vocabulary(each)) for each in _languages(language))
    return set(filter(None, found))


def _reading(date: str, vocabulary: _Vocabulary) -> tuple[str, str] | None:
    """Returns a date in English, and its `am` or `pm`."""
    rest = vocabulary.pattern.sub(" ", date)
    if any(map(str.isalpha, rest)):
        return None
    words = [vocabulary.meanings[word] for word in vocabulary.pattern.findall(date)]
    # In Spanish, `mar` is March unless another word is the month. Then it is Tuesday.
    certain = [meanings for meanings in words if "" not in meanings]
    months = _among(certain, _MONTHS) or _among(words, _MONTHS)
    half = "".join(_among(words, ("am", "pm")))
    # What starts a date is its weekday: German's `Sa`, and not the Vietnamese for `am`.
    if half and half in words[0] and vocabulary.pattern.match(date):
        return None
    numbers = sorted(re.findall(r"\d+", rest), key=len)
    if len(months) == 1 and len(numbers) == 2:
        return f"{numbers[0]} {months.pop()} {numbers[1]}", half
    if not months and (numeric := re.search(r"\d+([./-] ?\d+){2}", rest)) and len(numbers) == 3:
        return numeric[0], half
    return None


def _among(words: list[set[str]], wanted: tuple[str, ...]) -> set[str]:
    return {meaning for meanings in words for meaning in meanings if meaning in wanted}


def _languages(language: str) -> list[str]:
    from dateparser.data import language_order

    if language:
        return [each for each in language_order if each.partition("-")[0] == language]
    return list(language_order[:COMMON_LANGUAGES])


@cache
def _vocabulary(language: str) -> _Vocabulary:
    from dateparser.languages.loader import default_loader

    meanings: dict[str, set[str]] = {}
    # Software often translates the weekday or the month, and leaves the other in English.
    own, english = (default_loader.get_locale(each).info for each in (language, "en"))
    for words, kinds in ((own, _FILLERS), (english, ())):
        for kind in (*_MONTHS, *_WEEKDAYS, "am", "pm", *kinds):
            meaning = "" if kind in (*_WEEKDAYS, *_FILLERS) else kind
            for word in map(_folded, words.get(kind, ())):
                if any(map(str.isalpha, word)):
                    meanings.setdefault(word, set()).add(meaning)
    # Away from the clock, `am` is German for `on the`.
    meanings["am"] = {""}
    choices = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    return _Vocabulary(meanings, re.compile(rf"(?<![^\W\d])(?:{choices})(?![^\W\d])"))


def _folded(text: str) -> str:
    """Returns text without capitals, accents or the full stops of abbreviations."""
    bare = "".join(each for each in normalize("NFKD", text.lower()) if not combining(each))
    bare = bare.replace("ı", "i")
    return " ".join(re.sub(r"(?<=[^\d\s])\.", " ", bare).split())
