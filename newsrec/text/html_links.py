"""Makes the links in a piece of HTML absolute, and leaves the rest as it was written."""

import html
import re
from urllib.parse import urljoin

_LINK = re.compile(
    r"""(<(?:a|img)(?=\s)[^<>]*?\s(?:href|src)\s*=\s*+)(?!["']?https?://)"""
    r"""(?:"([^"<>]*)"|'([^'<>]*)'|([^\s"'<>]+))""",
    re.IGNORECASE,
)


def with_absolute_links(markup: str, base: str) -> str:
    def resolved(link: re.Match[str]) -> str:
        written = (link[2] or link[3] or link[4] or "").strip().replace('"', "&quot;")
        try:
            return f'{link[1]}"{urljoin(html.escape(base), written)}"'
        except ValueError:
            return link[0]

    return _LINK.sub(resolved, markup) if base else markup
