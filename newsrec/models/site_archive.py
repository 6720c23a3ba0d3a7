"""What is known of a site that articles are read from, and how far the reading has got."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

FIRST_RETRY = timedelta(minutes=10)
LONGEST_RETRY = timedelta(days=7)


class SiteArchive(models.Model):
    """The way to a site's articles that was found at an address, and the progress along it.

    An import and a source of one address share it, so either goes on where the other stopped.
    """

    class Kind(models.TextChoices):
        WORDPRESS = "wordpress", "WordPress's API"
        GHOST = "ghost", "Ghost's API"
        FEED = "feed", "Its feed"
        SITEMAP = "sitemap", "Its sitemaps"

    address = models.CharField(max_length=2000, unique=True)
    kind = models.TextField(choices=Kind)
    urls = models.JSONField(default=list)  # of the API's posts, the feed or the sitemaps
    home = models.TextField()  # where the address redirected to, or a headless CMS's posts are
    title = models.TextField()
    api_error = models.TextField()  # why the site's API isn't used, if it has one
    found_at = models.DateTimeField(default=timezone.now)
    options = models.TextField()  # a digest of the options that its articles were read with

    listed = models.PositiveIntegerField(default=0)  # posts or pages
    read = models.PositiveIntegerField(default=0)
    is_behind = models.BooleanField(default=True)  # whether the last poll left work to do

    # Of an API. A sweep lists all its posts, from the highest id down.
    api = models.TextField()  # whose posts the `posts` are, which outlast a time without an API
    unswept = models.PositiveIntegerField(default=0)  # posts that this sweep has still to list
    is_sweep_urgent = models.BooleanField(default=True)
    was_swept = models.BooleanField(default=False)
    unlisted = models.IntegerField(default=0)  # posts that it counts, but never lists
    is_walked = models.BooleanField(default=False)  # whether it can only be read page by page

    # Of sitemaps.
    listed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.address

    @property
    def share_read(self) -> float:
        return min(1, self.read / self.listed) if self.listed else 0

    @property
    def progress(self) -> str:
        """Says what was found, and how much of it has been read."""
        found = self.get_kind_display()
        if self.kind == self.Kind.FEED:
            return f"{found}, which has only the latest articles"
        things = "pages" if self.kind == self.Kind.SITEMAP else "posts"
        return f"{found}: {self.read:,} of {self.listed:,} {things} read"

    @property
    def summary(self) -> str:
        return "; ".join(filter(None, (self.progress, self.api_error)))


class ArchiveItem(models.Model):
    """Something that a site lists, and that waits to be read while it is new or changed."""

    key = models.CharField(max_length=64)
    time = models.BigIntegerField()  # in ms; the latest is read first
    is_waiting = models.BooleanField(default=True)
    failures = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @staticmethod
    def ready() -> models.Q:
        """Returns the condition for those to read now: all that wait, but for recent failures."""
        return models.Q(is_waiting=True) & ~models.Q(retry_at__gt=timezone.now())

    def mark_read(self) -> None:
        self.is_waiting, self.failures, self.retry_at = False, 0, None

    def put_off(self) -> None:
        """Saves a failure to read it, so that it doesn't hold up the others."""
        wait = min(FIRST_RETRY * 2 ** min(self.failures, 10), LONGEST_RETRY)
        self.failures, self.retry_at = self.failures + 1, timezone.now() + wait
        self.save(update_fields=["failures", "retry_at"])


class ArchivePost(ArchiveItem):
    """A post that an API lists. Its `key` is its id, padded to sort as the API's ids do."""

    archive = models.ForeignKey(SiteArchive, models.CASCADE, related_name="posts")
    version = models.TextField()  # a digest of what the list said of it
    article_id = models.TextField()  # empty if it made no article

    class Meta:
        constraints = [models.UniqueConstraint(fields=["archive", "key"], name="archive_post")]
        indexes = [
            models.Index(fields=["archive", "time"], name="archive_posts_by_time"),
            models.Index(
                fields=["archive", "time"],
                condition=models.Q(is_waiting=True),
                name="archive_posts_waiting",
            ),
        ]


class ArchiveSitemap(ArchiveItem):
    """A sitemap or an index. Its `time` is its lastmod, or 0."""

    archive = models.ForeignKey(SiteArchive, models.CASCADE, related_name="sitemaps")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    url = models.TextField()
    tier = models.PositiveSmallIntegerField()  # the lower, the likelier it is to list articles
    place = models.PositiveIntegerField(default=0)  # from the nearer end of its index
    # Whether its index tells of each change, by a lastmod with a time of day.
    is_announced = models.BooleanField(default=False)
    conditions = models.JSONField(default=dict)
    version = models.TextField()  # a digest of what it listed
    read_at = models.DateTimeField(null=True)
    changed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["archive", "key"], name="archive_sitemap")]


class ArchivePage(ArchiveItem):
    """A page that a sitemap lists, or with no `sitemap`, one that has dropped out of it."""

    archive = models.ForeignKey(SiteArchive, models.CASCADE, related_name="pages")
    sitemap = models.ForeignKey(ArchiveSitemap, models.SET_NULL, null=True, related_name="pages")
    url = models.TextField()
    tier = models.PositiveSmallIntegerField()  # its sitemap's
    lastmod = models.BigIntegerField()  # in ms, or 0
    is_article = models.BooleanField(null=True)  # None until it is read

    class Meta:
        constraints = [models.UniqueConstraint(fields=["archive", "key"], name="archive_page")]
        indexes = [
            models.Index(
                fields=["archive", "tier", "-time", "-id"],
                condition=models.Q(is_waiting=True),
                name="archive_pages_waiting",
            )
        ]
