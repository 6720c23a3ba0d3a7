"""A subscription's languages, which choose its articles and the wording around them."""

from collections.abc import Iterable

from newsrec.base.translations import first_translated, language_for
from newsrec.pages.readers import chosen_languages
from newsrec.text.language.tags import base_languages


def language_fields(asked_in: Iterable[str]) -> dict[str, object]:
    """Returns the fields of a subscription that is asked for in these, the most wanted first."""
    languages = base_languages(asked_in)
    return {"asked_in": list(languages), "language": first_translated(languages)}


def language_of(reader_id: str, subscribed_in: str) -> str:
    """Returns a subscription's own language, or else one that its reader chose, or English."""
    return subscribed_in or language_for(chosen_languages(reader_id))
