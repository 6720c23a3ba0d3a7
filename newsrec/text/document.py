"""An article in the form that the text indexes take."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from newsrec.text.embedding_index import Embedding
from newsrec.text.index.terms import Terms, count_terms
from newsrec.text.language.detection import language_of


@dataclass(frozen=True)
class Document:
    number: int
    terms: Terms
    published_at: int
    copy_set: int
    # The site's own. A suggested one passed here would go on to vote for itself.
    category: str = ""
    # As an earlier analysis found it, so that a rebuilt index carries the story on.
    story: int | None = None
    embedding: Embedding | None = None

    @classmethod
    def of(cls, fields: Mapping[str, Any], story: int | None = None) -> "Document":
        return cls(
            number=fields["number"],
            terms=count_terms(*text_of(fields), language_of(fields)),
            published_at=fields["published_at"],
            copy_set=fields.get("copy_of") or fields["number"],
            category=fields.get("category") or "",
            story=story,
        )


def text_of(fields: Mapping[str, Any]) -> tuple[str, str]:
    """Returns an article's headline and body. A summary stands in for a missing body."""
    return fields.get("title") or "", fields.get("body") or fields.get("summary") or ""
