"""The stories that people give to articles, which win over what the analysis finds."""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Any


def given_story(fields: Mapping[str, Any]) -> int:
    """Returns the number of the publisher's story, or else of an editor's, or else 0.

    A publisher's is a hash of its id, so that every process knows it without a look-up. It is
    negative, since other stories take the number of one of their articles.
    """
    if not (name := fields.get("story")):
        return fields.get("fixed_story") or 0
    digest = blake2b(name.encode(), digest_size=8).digest()
    return ~(int.from_bytes(digest) >> 1)
