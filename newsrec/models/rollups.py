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


class ListHour(Rollup):
    """An hour's totals for one list in one place. As in `SiteHour`, the hour is the page's."""

    KEY = ("hour", "list", "surface", "module")

    hour = models.BigIntegerField()
    list = models.TextField()
    surface = models.TextField()  # empty if the caller named none
    module = models.TextField()  # empty outside a layout
    served = models.BigIntegerField(default=0)
    seen = models.BigIntegerField(default=0)  # of those servings, by impressions that name the page
    clicks = models.BigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["hour", "list", "surface", "module"], name="one_list_hour"
            )
        ]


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
