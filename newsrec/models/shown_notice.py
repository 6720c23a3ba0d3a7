from django.db import models


class ShownNotice(models.Model):
    """A reader has been told of an article's corrections, up to the one of this time."""

    reader_id = models.TextField()
    article = models.IntegerField()
    corrected_at = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["reader_id", "article", "corrected_at"], name="one_showing"
            )
        ]
