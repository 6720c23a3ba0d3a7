from django.db import models


class StoryFollow(models.Model):
    """A story is held by one of its pieces, since analysing it again may change its number."""

    reader_id = models.TextField()
    article = models.IntegerField()
    since = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reader_id", "article"], name="one_follow")]
