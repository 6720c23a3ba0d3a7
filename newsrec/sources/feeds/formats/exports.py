"""Finds the marks by which RSS and Atom say that an entry is no published article.

A blog's export is a feed too, but lists drafts, pages, attachments and comments beside the posts.
"""

import re
from collections.abc import Mapping
from typing import Any

from newsrec.articles.statuses import MARKS

_EXPORTS = re.compile(r"https?://(wordpress\.org/export/[\d.]+/?|schemas\.google\.com/blogger/.*)")
_BLOGGER_KIND = "http://schemas.google.com/blogger/2008/kind#"


def is_from_wordpress(head: Mapping[str, Any]) -> bool:
    """Says whether this is the head of a WordPress export, in which every entry has a status."""
    return any(name.endswith("_wxr_version") for name in head)


def marks_of(
    item: Mapping[str, Any], namespaces: Mapping[str, str], needs_status: bool
) -> dict[str, object]:
    """Returns the elements of an item that tell its status, named as in `statuses.MARKS`.

    feedparser names an element by the document's own prefix, which may be any, or undeclared.
    """
    marks: dict[str, object] = {}
    for prefix in dict.fromkeys(("", "app", "wp", "blogger", *namespaces)):
        start = f"{prefix.lower()}_" if prefix else ""
        if prefix in ("wp", "blogger") or _EXPORTS.fullmatch(namespaces.get(prefix, "")):
            names = {name: name for name in MARKS} | {"type": "post_type"}
        else:  # here a status may be a flight's, so as for `state`, only known words count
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
