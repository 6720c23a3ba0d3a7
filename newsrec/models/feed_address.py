from django.db import models


class FeedAddress(models.Model):
    """An address of a reader's own feeds. It works for as long as this row is there."""

    digest = models.TextField(unique=True)  # of its token, which isn't stored
    reader_id = models.TextField(db_index=True)
    editions = models.JSONField(default=list)  # casefolded, of the key that asked; none for all
    issued_at = models.BigIntegerField()
