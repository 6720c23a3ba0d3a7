"""The values that a field suggests as an editor types."""

from newsrec.web.labels import largest
from newsrec_core.catalogue import Catalogue

MOST = 300


def suggestions(catalogue: Catalogue, now: int) -> dict[str, list[str]]:
    """By the id of the list that the field names."""
    return {
        "sections": [label.name for label in largest(catalogue, "category", now, MOST)],
        "publishers": [label.name for label in largest(catalogue, "publisher", now, MOST)],
    }
