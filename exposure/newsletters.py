"""How a newsletter is told from a page. Most are never opened, so sent doesn't mean seen."""

from newsrec_core.rule import family_of

EXPORTED = "newsletter"  # the surface of picks that were exported and recorded as sent
FETCHED = "newsletter:feed"  # that of a reader's feed, which uses nothing up on their pages
REQUEST_PREFIX = "newsletter-"  # of the request id, so that an event shows what it came from


def is_newsletter(surface: str | None) -> bool:
    return surface is not None and family_of(surface) == EXPORTED
