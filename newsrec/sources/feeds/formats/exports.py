"""Finds the marks by which RSS and Atom say that an entry is no published article.

A blog's export is a feed too, but lists drafts, pages, attachments and comments beside the posts.
"""

from newsrec.articles.statuses import MARKS
from newsrec.sources.feeds.formats.elements import Element

_IN_EXPORTS = {name: name for name in MARKS} | {"type": "post_type"}
# Elsewhere a status may be a flight's, so as for `state`, only known words count.
_ELSEWHERE = {"draft": "draft", "status": "state"}
_BLOGGER_KIND = "http://schemas.google.com/blogger/2008/kind#"


def is_from_wordpress(head: Element) -> bool:
    """Says whether this is the head of a WordPress export, in which every entry has a status."""
    return any(child.name.endswith(":wxr_version") for child in head.children)


def marks_of(item: Element, needs_status: bool) -> dict[str, object]:
    """Returns the elements of an item that tell its status, named as in `statuses.MARKS`."""
    marks: dict[str, object] = {}
    controls = (control for control in item.children if control.name.endswith("control"))
    for child in (child for parent in (item, *controls) for child in parent.children):
        prefix, _, name = child.name.rpartition(":")
        if mark := (_IN_EXPORTS if prefix in ("wp", "blogger") else _ELSEWHERE).get(name):
            marks[mark] = child.text
        elif name == "category" and child.get("term").startswith(_BLOGGER_KIND):
            marks["post_type"] = child.get("term").removeprefix(_BLOGGER_KIND)
    if marks.get("post_password"):  # which may be a word that elsewhere stands for none
        marks["post_password"] = True
    if needs_status and not marks.get("status"):  # broken markup before it may have hidden it
        marks["status"] = "unmarked"
    return marks
