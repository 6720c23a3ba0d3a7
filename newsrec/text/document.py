"""What the indexes are told about an article."""

from dataclasses import dataclass

from newsrec.text.terms import Terms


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
