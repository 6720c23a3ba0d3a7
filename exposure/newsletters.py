"""How mail is told from a page. Most is never opened, so sent doesn't mean seen."""

from newsrec_core.rule import family_of

EXPORTED = "newsletter"  # the surface of picks that were exported and recorded as sent
FETCHED = "newsletter:feed"  # that of a reader's feed, which uses nothing up on their pages
HIGHLIGHTS = "email"  # that of the mail which newsrec sends itself
MAIL_SURFACES = (EXPORTED, FETCHED, HIGHLIGHTS)
REQUEST_PREFIX = "mail-"  # of the request ids of all three, so that an event shows its origin


def is_mail(request_id: str) -> bool:
    """Returns whether ranking leaves out both an exposure's showings and the clicks on them."""
    return request_id.startswith(REQUEST_PREFIX)


def is_newsletter(surface: str | None) -> bool:
    return surface is not None and family_of(surface) == EXPORTED
