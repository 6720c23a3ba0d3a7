"""Recognises the ways in which databases, spreadsheets and programs write nothing, yes and no."""

import re
from functools import cache

from newsrec.files.columns import Column

# In these letter cases only, since Null and Nan are names.
_MARKERS = (
    *("NULL", "null", "\\N", "(null)", "(NULL)", "<null>", "<NULL>", "[null]", "[NULL]"),
    *("NaN", "nan", "NaT", "<NA>", "<nil>", "undefined"),
    *("#N/A", "#NULL!", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"),
    *("#NV", "#N/D", "#N/B", "#Н/Д", "#SAKNAS!", "#I/T", "#PUUTTUU!", "#YOK"),
)
_WORDS = ("None", "N/A", "n/a", "-", "–", "—")  # which may be a headline
_ZERO_DATE = r"(?:0000-00-00|0001-01-01)[^\n]*"
_NOTHING = frozenset(each.casefold() for each in (*_MARKERS, *_WORDS, "NA", "nil"))
# False as spreadsheets and databases write it, and no as people do.
_DENIALS = frozenset(
    """
    false f falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis yanlış ложь
    no n non nein nee nej nei ei não nao nie ne nem nu hayır tidak không нет ні όχι لا לא नहीं
    否 无 無 なし いいえ 없음 아니오 aucun aucune keine kein ninguno ninguna nenhum nenhuma geen
    """.split()  # noqa: SIM905
)
_AFFIRMATIONS = frozenset(
    """
    true t wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda igaz doğru
    истина yes y ja oui sí si sì sim kyllä tak ano igen da evet ya có да так ναι نعم כן
    हाँ 是 はい 예
    """.split()  # noqa: SIM905
)


def truth_of(text: str) -> bool:
    """Returns whether a text says yes or no. Raises ValueError if it says neither."""
    word = text.casefold()
    if word not in _AFFIRMATIONS and word not in _DENIALS and word not in ("1", "0", "1.0", "0.0"):
        raise ValueError("is neither true nor false")
    return word in _AFFIRMATIONS or word.startswith("1")


def is_nothing(text: str) -> bool:
    """Says whether a text stands for no value, in a column that doesn't hold free text."""
    return text.casefold() in _NOTHING


def is_no_notice(text: str) -> bool:
    """Says whether a text means that there is no correction or retraction, as `NULL` and `0` do."""
    word = text.casefold().rstrip(".")
    return word in _NOTHING or word in _DENIALS or not re.search(r"[^\W0_]", word)


@cache
def marker_pattern(column: Column) -> str:
    """Returns a regular expression for what means no value in this column of a CSV or a sheet."""
    markers = set(_MARKERS)
    if not (column.name == "title" or (column.required and column.kind == "text")):
        markers |= set(_WORDS)
        # As a name, NA may be North America, or a paper's or an agency's initials.
        if not column.is_name or column.name in ("gender", "device"):
            markers.add("NA")
    if column.name == "language":
        markers.remove("nan")  # the code of Min Nan
    spellings = [re.escape(marker) for marker in sorted(markers)]
    if column.kind == "time":
        spellings.append(_ZERO_DATE)
    if column.is_end:
        spellings.append("0|(?i:false)")
    return "|".join(spellings)
