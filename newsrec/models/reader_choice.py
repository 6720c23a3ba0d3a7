from django.db import models


class ReaderChoice(models.Model):
    """A category or a publisher that a reader has turned up, down or off."""

    reader_id = models.TextField()
    facet = models.TextField()
    value = models.TextField()  # casefolded
    level = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reader_id", "facet", "value"], name="one_choice")
        ]
