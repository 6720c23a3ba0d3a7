"""Headline tests and their counts. Times are milliseconds since 1970."""

from django.db import models


class HeadlineTest(models.Model):
    class Ending(models.TextChoices):
        SETTLED = "settled", "Settled"
        TIMED_OUT = "timed_out", "Out of time"
        PICKED = "picked", "Picked by an editor"
        STOPPED = "stopped", "Stopped"
        REPLACED = "replaced", "Replaced"
        EDITED = "edited", "Article changed"
        WITHDRAWN = "withdrawn", "Article withdrawn"
        JOINED = "joined", "Joined to a twin"

    article = models.IntegerField(db_index=True)
    variants = models.JSONField()  # each has a `name`, a `title` and an `image_url`
    baseline = models.SmallIntegerField()  # the variant that gains are measured against
    basis = models.BigIntegerField()  # of the article when the test began; see `cards.basis_of`
    shares = models.JSONField()  # of new readers, by variant
    figures = models.JSONField(default=list)  # by variant; see `headlines.figures`
    started_at = models.BigIntegerField()
    ended_at = models.BigIntegerField(null=True, db_index=True)
    ending = models.CharField(max_length=10, choices=Ending, blank=True)
    winner = models.SmallIntegerField(null=True)
    is_removed = models.BooleanField(default=False)  # so that only the desk's history has it

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["article"], condition=models.Q(ended_at=None), name="one_running_test"
            )
        ]

    @property
    def names(self) -> list[str]:
        return [variant["name"] for variant in self.variants]


class HeadlineCount(models.Model):
    """A running test's totals. It is deleted with its readers once the test has ended."""

    test = models.OneToOneField(HeadlineTest, models.CASCADE, related_name="+")
    events = models.BigIntegerField()  # the last of the log's that has been counted
    exposures = models.BigIntegerField()
    tallies = models.JSONField(default=list)  # see `headlines.tallies`
    first_shown_at = models.BigIntegerField(null=True)
    leader = models.SmallIntegerField(null=True)
    settled_at = models.BigIntegerField(null=True)  # since when the evidence has been enough


class HeadlineReader(models.Model):
    """Where a reader first met a running test's headline, and what came of it."""

    count = models.ForeignKey(HeadlineCount, models.CASCADE, related_name="+")
    reader_id = models.TextField()
    variant = models.SmallIntegerField()
    place = models.TextField()
    band = models.SmallIntegerField()
    period = models.SmallIntegerField()
    seen = models.FloatField(default=0)  # the crowd weight of their impression, if any
    read = models.FloatField(default=0)  # and that of their read
    dwell_seconds = models.FloatField(default=0)  # 0 if unknown

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reader_id", "count"], name="headline_reader_once")
        ]
