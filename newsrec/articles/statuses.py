"""Reads whether an article is published from its marks: a CMS's own fields, such as `status`."""

from collections.abc import Mapping

from newsrec.files.values import as_text
from newsrec.storage.mongo import Document

# Any value in one of these, but one that means no, says that it isn't public.
_FLAGS = (
    "draft",
    "is_draft",
    "private",
    "hidden",
    "deleted",
    "is_deleted",
    "deleted_at",
    "trashed",
)
_PASSWORDS = ("password", "post_password")
_STATUSES = ("status", "post_status")
_SWITCHES = ("published", "is_published")
MARKS = (*_STATUSES, *_SWITCHES, *_FLAGS, *_PASSWORDS, "state", "visibility", "post_type")

# Fewer words than `files.missing` has, since "nil" may be a password, and "#REF!" a lost status.
_EMPTY = {"", "null", "none", "nan", "n/a", "\\n", "0000-00-00 00:00:00"}
_NO = {"false", "f", "no", "n", "0"}
_PUBLISHED = {"publish", "published", "public", "live", "online", "active", "visible", "everyone"}
_YES = {"true", "t", "yes", "y", "1"}
_SCHEDULED = {"future", "scheduled"}
_UNPUBLISHED = {
    *("draft", "auto-draft", "pending", "review", "unpublished", "embargoed", "private", "hidden"),
    *("trash", "trashed", "deleted", "archived", "withdrawn", "inactive", "inherit", "sent"),
}
_FOR_SUBSCRIBERS = {"members", "paid", "tiers", "subscribers", "only_paid", "only_free", "founding"}
_ARTICLE_TYPES = {"post", "article", "news", "story"}
_OTHER_TYPES = {"page", "attachment", "revision", "nav_menu_item"}
_ANY_STATUS = _PUBLISHED | _YES | _SCHEDULED | _UNPUBLISHED | _NO
# The words that each of these marks may have, and the ones to suggest.
_VOCABULARIES = {
    **dict.fromkeys(_STATUSES, (_ANY_STATUS, "published or draft")),
    "visibility": (_PUBLISHED | _FOR_SUBSCRIBERS | _UNPUBLISHED, "public, paid or private"),
    "post_type": (_ARTICLE_TYPES | _OTHER_TYPES, "post or page"),
}


class UnknownStatus(ValueError):
    """The error for a mark whose value doesn't tell whether the article is published."""

    def __init__(self, mark: str, cause: str) -> None:
        super().__init__(f"{mark} {cause}")
        self.mark, self.cause = mark, cause


def why_unpublished(marks: Mapping[str, object]) -> str:
    """Returns a word for why readers may not see an article, such as `draft`, or "" if they may."""
    said = _said(marks)
    if (kind := said.get("post_type", "post")) not in _ARTICLE_TYPES:
        return kind
    if said.keys() & _PASSWORDS:
        return "password-protected"
    if flag := next((name for name in _FLAGS if said.get(name, "no") not in _NO), None):
        return flag
    if any(said.get(name) in _NO for name in _SWITCHES):
        return "unpublished"
    if (visibility := said.get("visibility", "public")) not in _PUBLISHED | _FOR_SUBSCRIBERS:
        return visibility
    # A state may as well be Texas, so only the words that are known count.
    if (state := said.get("state", "")) in _UNPUBLISHED | _SCHEDULED:
        return state
    statuses = (said[name] for name in _STATUSES if name in said)
    return next((status for status in statuses if status not in _PUBLISHED | _YES), "")


def with_status(row: Document, marks: Mapping[str, object]) -> Document:
    """Returns the row with the `status` that the marks give it, and any paywall they tell of.

    The status is `published`, `scheduled` or `unpublished`. Raises UnknownStatus rather than
    guess, since a wrong guess would publish a draft or withdraw a site's articles.
    """
    if not (said := _said(marks)):
        return row
    for name, (known, usual) in _VOCABULARIES.items():
        if name in said and said[name] not in known:
            cause = f"{said[name][:50]!r} doesn't say whether readers may see it; use {usual}"
            raise UnknownStatus(name, cause)
    if said.get("visibility") in _FOR_SUBSCRIBERS and not row.get("access"):
        row = row | {"access": "paywall"}
    if reason := why_unpublished(said):
        return row | {"status": "scheduled" if reason in _SCHEDULED else "unpublished"}
    return row | {"status": "published"} if said.keys() - {"state", "post_type"} else row


def _said(marks: Mapping[str, object]) -> dict[str, str]:
    texts = {name: as_text(marks[name]) or "" for name in MARKS if name in marks}
    words = {name: text.strip().lower() for name, text in texts.items()}
    return {name: word for name, word in words.items() if word not in _EMPTY}
