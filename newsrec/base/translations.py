"""Chooses among the languages that readers' texts are translated into."""

from collections.abc import Iterable
from functools import cache

from django.conf import settings


def first_translated(languages: Iterable[str]) -> str:
    """Returns Django's code for the first of these base languages that has texts, or ""."""
    return next(filter(None, map(_codes().get, languages)), "")


def language_for(languages: Iterable[str]) -> str:
    """Returns the language to write in for a reader of these, the most wanted first."""
    return first_translated(languages) or settings.LANGUAGE_CODE


@cache
def _codes() -> dict[str, str]:
    return {code.partition("-")[0]: code for code, _ in settings.LANGUAGES}
