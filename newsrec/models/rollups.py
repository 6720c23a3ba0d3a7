"""The log, summed up for the desk. Times are milliseconds, and an `hour` is the time of its start.

No row names a reader. A binary field is a sketch: see `newsrec.reports.distinct`.
"""

from typing import ClassVar

from django.db import models


class RollupMark(models.Model):
    """The one row that says how far the log has been summed up, by sequence."""

    events = models.BigIntegerField(default=0)
    exposures = models.BigIntegerField(default=0)
    dwells = models.BigIntegerField(default=0)  # the last event whose dwell time is in the sums
    # Up to these, the log was summed up before there were reports. They count down to 0.
    unreported_events = models.BigIntegerField(default=0)
    unreported_exposures = models.BigIntegerField(default=0)
    unreported_dwells = models.BigIntegerField(default=0)
    # These two are times, before which all is in the reports.
    visitors = models.BigIntegerField(default=0)
    merges = models.BigIntegerField(default=0)


class Rollup(models.Model):
    KEY: ClassVar[tuple[str, ...]]

    class Meta:
        abstract = True


class SiteHour(Rollup):
    """An hour's totals. A click counts in its page's hour, so clicks never exceed servings."""

    KEY = ("hour",)

    hour = models.BigIntegerField(unique=True)
    pages = models.BigIntegerField(default=0)
    served = models.BigIntegerField(default=0)
    clicks = models.BigIntegerField(default=0)
    reads = models.BigIntegerField(default=0)
    dwells = models.BigIntegerField(default=0)  # reads that said how long they took
    dwell_seconds = models.FloatField(default=0)
    readers = models.BinaryField(default=b"")
    articles = models.BinaryField(default=b"")  # that were served


class SourceHour(Rollup):
    KEY = ("hour", "source")

    hour = models.BigIntegerField()
    source = models.TextField()
    served = models.BigIntegerField(default=0)
    clicks = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["hour", "source"], name="one_source_hour")]


class ArticleHour(Rollup):
    KEY = ("article", "hour")

    article = models.IntegerField()
    hour = models.BigIntegerField()
    served = models.BigIntegerField(default=0)
    seen = models.BigIntegerField(default=0)
    reads = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "hour"], name="one_article_hour")]


class ArticleGroup(Rollup):
    KEY = ("article", "group")

    article = models.IntegerField()
    group = models.TextField()  # empty for readers who are in none
    reads = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["article", "group"], name="one_article_group")
        ]


class ArticleSurface(Rollup):
    KEY = ("article", "page", "surface")

    article = models.IntegerField()
    page = models.TextField()  # the name of the list
    surface = models.TextField()  # empty if the caller named none
    served = models.BigIntegerField(default=0)
    last_served_at = models.BigIntegerField(default=0)
    readers = models.BinaryField(default=b"")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["article", "page", "surface"], name="one_article_surface"
            )
        ]


class ReportDay(models.Model):
    """A day's sums for each article and place, as Parquet: see `newsrec.reports.days`."""

    start = models.BigIntegerField()
    end = models.BigIntegerField()
    whole = models.BinaryField()
    by_hour = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["start", "end"], name="one_report_day")]


class Conversion(models.Model):
    """A registration or a subscription that is no repeat, and what is credited with it."""

    sequence = models.BigIntegerField(primary_key=True)  # of its event
    type = models.SmallIntegerField()
    hour = models.BigIntegerField(db_index=True)
    article = models.IntegerField()  # 0 if none is credited
    surface = models.TextField()  # empty if there is none, as is `module`
    module = models.TextField()
