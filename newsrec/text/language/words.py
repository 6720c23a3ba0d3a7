"""Splits text in any script into words."""

import re
import unicodedata
from collections.abc import Iterator

from icu4py.breakers import WordBreaker

from newsrec.text.language.folding import fold, normalise

HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"
KANA = "\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff"
HANGUL = "\uac00-\ud7a3"
SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
_UNSPACED = HAN + KANA + SOUTHEAST_ASIAN
# `\w` leaves out combining marks, which would cut a Hindi or Tamil word at every vowel.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x1E00)) if unicodedata.category(c)[0] == "M")

_LETTERS = rf"\w[\w{_MARKS}]*"
# French, Italian and Catalan join these to the next word. English adds the endings.
_ELIDED = r"(?i:[cdjlmnst]|\w{0,5}qu|un|(?:a|co|d[ae]|ne|que|su)ll|quest)['’](?=\w\w)"
_CONTRACTED = r"(?i:s|d|m|ll|re|ve)\b"
_INITIALS = r"(?:[A-Z]\.){2,}(?!\w)"
# Inside a word: an apostrophe, Persian's non-joiner, or the quotation mark of a Hebrew acronym.
_JOINER = rf"['’](?!{_CONTRACTED})|\u200c|[\"׳״](?<=[א-ת].)(?=[א-ת])"
_WORD = re.compile(
    rf"(?:(?=\w{{1,7}}['’]){_ELIDED})?({_INITIALS}|{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*)(?:['’]{_CONTRACTED})?"
    rf"|[^\w '’\u200c-]+| - "
)
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_HAS_KANA = re.compile(f"[{KANA}]")
_HAS_HAN = re.compile(f"[{HAN}]")
_JAPANESE_PARTICLE = re.compile("[\u3041-\u309f]{1,2}")
_SCRIPT_RUN = re.compile(f"(?P<unspaced>[{_UNSPACED}]+)|[^{_UNSPACED}'’\u200c]+")

# A bound on the work that one article can ask for; its subject is clear long before this.
MAX_CHARACTERS = 50_000


def clauses(text: str, language: str = "") -> list[list[str]]:
    """Returns the words between each two punctuation marks, in their own spelling."""
    found: list[list[str]] = [[]]
    for word in _words_and_stops(text, language):
        if word:
            found[-1].append(word)
        else:
            found.append([])
    return [clause for clause in found if clause]


def spellings(text: str, language: str = "") -> list[str]:
    """Returns the words of a text in order, in their own spelling."""
    return list(filter(None, _words_and_stops(text, language)))


def words(text: str) -> list[str]:
    """Returns the words of a text in order, folded."""
    return list(filter(None, map(fold, spellings(text))))


def unsegmented(text: str) -> list[str]:
    """Returns what spaces and punctuation set apart: words, or whole runs of an unspaced script."""
    return list(filter(None, _WORD.findall(_prepared(text))))


def is_unspaced(text: str) -> bool:
    """Returns whether any of the text is in a script that puts no spaces between words."""
    return _HAS_UNSPACED.search(text) is not None


def is_japanese(text: str) -> bool:
    """Returns whether a text has more kana among its Chinese characters than a quotation brings."""
    return len(_HAS_KANA.findall(text)) > len(_HAS_HAN.findall(text)) / 20


def _prepared(text: str) -> str:
    return normalise(text[:MAX_CHARACTERS])[:MAX_CHARACTERS].replace("_", " ")


def _words_and_stops(text: str, language: str) -> list[str]:
    """Returns a text's words, with an empty string for each run of punctuation."""
    text = _prepared(text)
    found: list[str] = _WORD.findall(text)
    if not is_unspaced(text):
        return found
    japanese = language == "ja" or is_japanese(text)  # a headline may have no kana
    return [word for run in found for word in _segment(run, japanese)]


def _segment(run: str, japanese: bool) -> Iterator[str]:
    """Splits a run into words, by a dictionary of its script."""
    if not is_unspaced(run):
        yield run
        return
    for match in _SCRIPT_RUN.finditer(run):
        if not match["unspaced"]:
            yield match[0]
        elif not japanese and _HAS_HAN.match(match[0]):
            yield from _chinese_words(match[0])
        else:
            cut = WordBreaker(match[0], "")
            yield from (word for word in cut if not _JAPANESE_PARTICLE.fullmatch(word))


def _chinese_words(run: str) -> list[str]:
    """Splits Chinese by jieba's dictionary, since ICU's lacks many of the news's words."""
    import rjieba  # 35 MB, which only a site with Chinese articles needs

    found: list[str] = rjieba.cut(run)
    return found
