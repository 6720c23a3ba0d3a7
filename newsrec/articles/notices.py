"""Notes that a reader has been told of a correction."""

from newsrec.models import ShownNotice


def claim(reader_id: str, article: int, corrected_at: int) -> bool:
    """Notes that a correction is shown, and returns True to just one of any overlapping pages."""
    return ShownNotice.objects.get_or_create(
        reader_id=reader_id, article=article, corrected_at=corrected_at
    )[1]
