"""The line of HTML that a publisher pastes to embed the widget."""

from django.utils.html import format_html

# The script comes after the first paint, too late to make room for itself. An empty <svg> holds
# the room, because it has a size without a style attribute, which a strict policy would block.
# In a shadow root, the page's styles can't resize it. Only the page's parser makes one of a
# <template>, so a line that a script inserts holds no room, and leaves no gap if newsrec is down.
# The key is in the URL, since a tag manager drops a script's other attributes.
_LINE = (
    '<div class="newsrec"><template shadowrootmode="open"><slot></slot>'
    '<svg width="100%" height="28em" aria-hidden="true"></svg></template>'
    '<script async src="{}api/v1/widget.js?key={}"></script></div>'
)


def line_to_paste(address: str, key: str) -> str:
    return format_html(_LINE, address, key)
