"""How RSS and Atom mark an entry that is no published article.

A blog's export is a feed too, but lists drafts, pages, attachments and comments beside the posts.
"""

import re
from collections.abc import Mapping
from typing import Any

from newsrec.articles.statuses import MARKS

_EXPORTS = re.compile(r"https?://(wordpress\.org/export/[\d.]+/?|schemas\.google\.com/blogger/.*)")
_BLOGGER_KIND = "http://schemas.google.com/blogger/2008/kind#"


def is_from_wordpress(head: Mapping[str, Any]) -> bool:
    """Whether this is the head of a WordPress export, in which every entry has a status."""
    return any(name.endswith("_wxr_version") for name in head)


def marks_of(
    item: Mapping[str, Any], namespaces: Mapping[str, str], needs_status: bool
) -> dict[str, object]:
    """The elements of feedparser's item that tell of its status, under the names of `statuses`.

    feedparser names an element by the document's own prefix, which may be any, or undeclared.
    """
    marks: dict[str, object] = {}
    for prefix in dict.fromkeys(("", "app", "wp", "blogger", *namespaces)):
        start = f"{prefix.lower()}_" if prefix else ""
        if prefix in ("wp", "blogger") or _EXPORTS.fullmatch(namespaces.get(prefix, "")):
            names = {name: name for name in MARKS} | {"type": "post_type"}
        else:  # where a status may be a flight's, so it is read as warily as a state
            names = {"draft": "draft", "status": "state"}
        marks |= {ours: item[start + name] for name, ours in names.items() if start + name in item}
    for tag in tags if isinstance(tags := item.get("tags"), list) else ():
        if (term := tag.get("term") or "").startswith(_BLOGGER_KIND):
            marks["post_type"] = term.removeprefix(_BLOGGER_KIND)
    if marks.get("post_password"):  # which may be a word that elsewhere stands for none
        marks["post_password"] = True
    if needs_status and not marks.get("status"):  # broken markup before it may have hidden it
        marks["status"] = "unmarked"
    return marks
