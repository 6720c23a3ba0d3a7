"""Reads a language's tag, however a CMS or a browser spells it."""

import re
from collections.abc import Iterable

_TAG = re.compile(r"([a-z]{2,3})(?:[-_].*)?")
# Former codes, and varieties that are analysed as one language.
_SAME_AS = {"arz": "ar", "in": "id", "iw": "he", "nb": "no", "nn": "no", "sh": "sr"}
# Countries' codes that are often given for their languages'.
_SAME_AS |= {"cn": "zh", "cz": "cs", "dk": "da", "gr": "el", "jp": "ja", "kr": "ko", "ua": "uk"}


def base_language(tag: str) -> str:
    """Returns the two-letter language of a tag, such as "pt" for "pt-BR", or "" if it has none."""
    match = _TAG.fullmatch(tag.strip().lower())
    language = _SAME_AS.get(match[1], match[1]) if match else ""
    return language if len(language) == 2 else ""


def base_languages(tags: Iterable[str]) -> tuple[str, ...]:
    """Returns the tags' two-letter languages, each once and in order."""
    return tuple(dict.fromkeys(filter(None, map(base_language, tags))))
