from django.db import models


class StoryFollow(models.Model):
    """A reader's follow of a story. It names an article, as analysis may renumber the story."""

    reader_id = models.TextField()
    article = models.IntegerField()
    since = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reader_id", "article"], name="one_follow")]
