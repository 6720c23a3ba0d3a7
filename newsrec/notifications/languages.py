"""The language that a reader is written to in."""

from newsrec.base.translations import language_for
from newsrec.pages.readers import chosen_languages


def language_of(reader_id: str, subscribed_in: str) -> str:
    """Returns a subscription's own language, or else one that its reader chose, or English."""
    return subscribed_in or language_for(chosen_languages(reader_id))
