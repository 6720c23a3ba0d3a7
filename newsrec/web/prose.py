"""An article's plain text, made ready to set on a page."""

import re

from newsrec.text.words import is_unspaced

# Agencies start a body with its headline, often after a slug: "(Floods) River bursts its banks".
_SLUG = re.compile(r"^[(（][^)）]{1,20}[)）]")


def paragraphs(body: str, title: str) -> list[str]:
    """Parted by blank lines, or in a body that has none, by line breaks."""
    parts = re.split(r"\n\s*\n", body.strip())
    found = [text for part in (parts if parts[1:] else body.splitlines()) if (text := part.strip())]
    return found[1:] if found and _is_headline(found[0], title) else found


def without_headline(excerpt: str, title: str) -> str:
    """An excerpt is one line, so only in a script without spaces does a space mark a break."""
    parts = excerpt.split(" ") if is_unspaced(title) else []
    for count in range(1, len(parts)):
        if _is_headline("".join(parts[:count]), title):
            return " ".join(parts[count:])
    return excerpt


def _is_headline(text: str, title: str) -> bool:
    letters = "".join(text.split())
    return "".join(title.split()) in (letters, _SLUG.sub("", letters))
