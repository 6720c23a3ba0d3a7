"""Decides whose value each field of an article takes: an editor's, or its source's.

A source is a file, a feed or the API. A field that an editor changes is held, and no source changes
it until an editor lets go. The article's `held` has, for each such field, the source's last value.
"""

from collections.abc import Iterable

from newsrec.articles.fields import FIELDS
from newsrec.storage.mongo import Document

NAMES = tuple(field.name for field in FIELDS if field.name != "id")  # of those that can be held
PROTECTING = sorted(field.name for field in FIELDS if field.protects)
# Each of these is true only of the value that the other field had when it was given.
GOES_WITH = {"body_html": "body", "image_alt": "image_url"}


def given_value(document: Document, name: str) -> object:
    """Returns a field's value as it was given, even an expiry that a retraction has set aside."""
    is_aside = name == "expires_at" and "retraction" in document
    return document.get("would_expire_at" if is_aside else name)


def source_version(document: Document) -> Document:
    """Returns the article with its source's value in each held field."""
    held: Document = document.get("held", {})
    return document | held


def names_held(document: Document) -> list[str]:
    """Returns the names of the held fields, in which `body` stands for `body_html` too."""
    return [name for name in document.get("held", ()) if name != "body_html"]


def overruled(document: Document) -> list[str]:
    """Returns the names of the held fields whose value differs from the source's."""
    held = document.get("held", {})
    return [name for name in names_held(document) if held[name] != given_value(document, name)]


def from_editor(document: Document, fields: Document) -> Document:
    """Returns the fields to write for an edit. Each is held, unless set to the source's value."""
    held = dict(document.get("held", {}))
    has_own_markup = fields.get("body_html") not in (None, held.get("body_html"))
    for name, value in fields.items():
        if name == "body_html":
            continue
        current = given_value(document, name)
        if name not in held:
            if value is not None or current is not None:
                held[name] = current
        elif value == held[name] and value != current and not (name == "body" and has_own_markup):
            del held[name]
    # The source's markup has the source's words, so it waits for as long as the body is held.
    if "body" in held:
        held.setdefault("body_html", document.get("body_html"))
    elif "body_html" in held:
        fields = fields | {"body_html": held.pop("body_html")}
    return fields | {"held": held or None}


def from_source(document: Document, fields: Document, lifts_withdrawal: bool) -> Document:
    """Returns the fields to write for a source's row. A held field's value is only noted.

    With `lifts_withdrawal`, the source takes back a withdrawal of its own. An editor's stands.
    """
    held, fields = _alt_text_kept_true(document, fields)
    taken = {}
    for name, value in fields.items():
        if name in held and not _beats_hold(name, value, held[name], document):
            held[name] = value
        else:
            taken[name] = value
            held.pop(name, None)
    if lifts_withdrawal and "withdrawn_at" not in fields:
        if "withdrawn_at" in held and "withdrawn_at" in document:
            held["withdrawn_at"] = None
        else:
            taken["withdrawn_at"] = None
            held.pop("withdrawn_at", None)
    return taken | {"held": held or None}


def let_go(document: Document, names: Iterable[str]) -> Document:
    """Returns the fields to write to end these holds, restoring the source's last values."""
    held = dict(document.get("held", {}))
    released = {name: held.pop(name, None) for name in names}
    taken = {name: value for name, value in released.items() if value is not None}
    for name, lead in GOES_WITH.items():
        if lead in released:
            theirs = held.pop(name, released.get(name, document.get(name)))
            taken |= {name: theirs} if lead in taken else {}
    return taken | {"held": held or None}


def _alt_text_kept_true(document: Document, fields: Document) -> tuple[Document, Document]:
    """Returns the holds, and a source's fields, with which alt text stays with its own picture."""
    held, ours = dict(document.get("held", {})), document.get("image_alt")
    picture = source_version(document).get("image_url")
    if fields.get("image_url", picture) != picture:
        fields = {"image_alt": None} | fields
        if "image_url" not in held:
            held.pop("image_alt", None)
    if "image_url" in held and fields.get("image_alt", ours) != ours:
        held.setdefault("image_alt", ours)
    return held, fields


def _beats_hold(name: str, value: object, last: object, document: Document) -> bool:
    """Says whether a source beats a hold: by lifting a protection, a takedown or a correction."""
    current = document.get(name)
    if value is None:
        # A CMS that knows of no editions sends none with every article.
        return name in PROTECTING and name != "editions" and current is not None
    is_new = value not in (current, last)
    takes_down = name in ("retraction", "withdrawn_at") and current is None
    return is_new and (takes_down or name == "correction")
