from django.db import models


class ReaderProfile(models.Model):
    """The publisher's facts about a reader. A reader needs none to be served."""

    id = models.TextField(primary_key=True)
    age = models.PositiveSmallIntegerField(null=True, blank=True)
    gender = models.TextField(null=True, blank=True)
    region = models.TextField(null=True, blank=True)
    email = models.TextField(null=True, blank=True)
    segment = models.TextField(null=True, blank=True)
    timezone = models.TextField(null=True, blank=True)
    languages = models.JSONField(null=True, blank=True)
    # The publisher's last word, which a later `subscribe` overrules. See `pages.subscribers`.
    subscriber = models.BooleanField(null=True, blank=True)
    subscriber_as_of = models.BigIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return self.id


class Lapse(models.Model):
    """A time by which a reader had stopped paying. A profile keeps only the latest word."""

    reader_id = models.TextField()
    time = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reader_id", "time"], name="lapse_once")]


class ProfileChange(models.Model):
    """The time of a reader's last change of profile, choices or follows, in case Redis loses it."""

    reader_id = models.TextField(primary_key=True)
    time = models.BigIntegerField(db_index=True)
