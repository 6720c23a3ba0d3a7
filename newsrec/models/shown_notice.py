from django.db import models


class ShownNotice(models.Model):
    """The record that a reader was shown an article's corrections, up to `corrected_at`."""

    reader_id = models.TextField()
    article = models.IntegerField()
    corrected_at = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["reader_id", "article", "corrected_at"], name="one_showing"
            )
        ]
