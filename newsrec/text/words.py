"""Splits text in any script into words."""

import re
import unicodedata

import rjieba

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"
_HIRAGANA = "\u3041-\u309f"
_KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff"
_SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
_UNSPACED = _HAN + _HIRAGANA + _KATAKANA + _SOUTHEAST_ASIAN
# `\w` leaves out combining marks, which would cut a Hindi or Tamil word at every vowel.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x1E00)) if unicodedata.category(c)[0] == "M")

_WORD = re.compile(rf"[\w{_MARKS}]+")
_CLAUSE_END = re.compile(rf"[^\w{_MARKS} '’-]+| - ")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_HAS_HIRAGANA = re.compile(f"[{_HIRAGANA}]")
_SCRIPT_RUN = re.compile(
    f"(?P<han>[{_HAN}]+)|(?P<letters>[{_SOUTHEAST_ASIAN}]+)"
    f"|(?P<hiragana>[{_HIRAGANA}]+)|[{_KATAKANA}]+|[^{_UNSPACED}]+"
)

# A bound on the work that one article can ask for; its subject is clear long before this.
MAX_CHARACTERS = 50_000


def clauses(text: str) -> list[list[str]]:
    """Returns the words between each two punctuation marks, in their own letter case."""
    text = unicodedata.normalize("NFKC", text[:MAX_CHARACTERS])
    found = [clause for part in _CLAUSE_END.split(text) if (clause := _WORD.findall(part))]
    if not is_unspaced(text):
        return found
    japanese = len(_HAS_HIRAGANA.findall(text)) > len(text) / 20
    cut = ([word for run in clause for word in _segment(run, japanese)] for clause in found)
    return [clause for clause in cut if clause]


def words(text: str) -> list[str]:
    """Returns the words of a text in order, in one letter case."""
    if is_unspaced(text):
        return [word.casefold() for clause in clauses(text) for word in clause]
    return _WORD.findall(unicodedata.normalize("NFKC", text[:MAX_CHARACTERS]).casefold())


def is_unspaced(text: str) -> bool:
    """Returns whether any of the text is in a script that puts no spaces between words."""
    return _HAS_UNSPACED.search(text) is not None


def _segment(run: str, japanese: bool) -> list[str]:
    """Splits a run into words: Chinese by dictionary, other unspaced scripts into n-grams."""
    found: list[str] = []
    for match in _SCRIPT_RUN.finditer(run):
        if match.lastgroup == "han":
            found += _overlapping(match[0], 2) if japanese else rjieba.cut(match[0])
        elif match.lastgroup == "letters":
            found += _overlapping(match[0], 4)
        elif match.lastgroup != "hiragana" or len(match[0]) > 2:  # not a particle or an ending
            found.append(match[0])
    return found


def _overlapping(run: str, size: int) -> list[str]:
    return [run[start : start + size] for start in range(max(1, len(run) - size + 1))]
