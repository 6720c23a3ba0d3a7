"""Notes that a reader has been told of a correction."""

from newsrec.models import ShownNotice


def claim(reader_id: str, article: int, corrected_at: int) -> bool:
    """True for one caller only, however many of the reader's pages load at once."""
    return ShownNotice.objects.get_or_create(
        reader_id=reader_id, article=article, corrected_at=corrected_at
    )[1]
