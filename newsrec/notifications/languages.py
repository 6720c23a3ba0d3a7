"""A subscription's languages, which choose its articles and the wording around them."""

from newsrec.base.translations import language_for
from newsrec.pages.readers import chosen_languages
from newsrec.text.language.tags import base_languages


def listed_in(subscribed_in: str) -> tuple[str, ...]:
    """Returns the base languages in a subscription's `language`, the most wanted first."""
    return base_languages(subscribed_in.split(","))


def language_of(reader_id: str, subscribed_in: str) -> str:
    """Returns the language to write in: a subscription's, one that its reader chose, or English."""
    return language_for(listed_in(subscribed_in) + chosen_languages(reader_id))
