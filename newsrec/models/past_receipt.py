from django.db import models


class PastReceipt(models.Model):
    """A withdrawal's receipt, as it stood when the article came back. It names no reader."""

    article = models.IntegerField()
    withdrawn_at = models.BigIntegerField()
    restored_at = models.BigIntegerField()
    figures = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["article", "withdrawn_at"], name="one_past_receipt")
        ]
