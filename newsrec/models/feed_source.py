from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from newsrec.files.columns import LABEL_LENGTH
from newsrec.models.site_archive import SiteArchive

WEEK_MINUTES = 7 * 24 * 60


class FeedSource(models.Model):
    """A feed, a sitemap or a site that is polled."""

    class Health(models.TextChoices):
        NEW = "new"
        HEALTHY = "healthy"
        TROUBLED = "troubled"  # it was read, but an entry, a sitemap or a page wasn't
        FAILING = "failing"

    url = models.CharField(max_length=2000, unique=True)
    title = models.CharField(max_length=LABEL_LENGTH, blank=True)
    interval_minutes = models.PositiveIntegerField(
        default=15, validators=[MinValueValidator(1), MaxValueValidator(WEEK_MINUTES)]
    )
    full_text = models.BooleanField(default=False, help_text="Read each article's own page.")
    category = models.CharField(
        max_length=LABEL_LENGTH, blank=True, help_text="Replaces what the feed says."
    )
    publisher = models.CharField(
        max_length=LABEL_LENGTH, blank=True, help_text="Replaces what the feed says."
    )
    editions = models.JSONField(
        default=list, blank=True, help_text="Those that its articles belong to, if not all."
    )

    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    retry_at = models.DateTimeField(
        null=True, blank=True, help_text="The server asked for no request before this."
    )
    polled_at = models.DateTimeField(null=True, blank=True)
    succeeded_at = models.DateTimeField(null=True, blank=True)
    failures = models.PositiveIntegerField(default=0, help_text="Since the last success.")
    last_error = models.TextField(blank=True, help_text="Kept after the source recovers.")
    last_error_at = models.DateTimeField(null=True, blank=True)
    articles_added = models.PositiveIntegerField(default=0)
    conditions = models.JSONField(default=dict, blank=True, editable=False)
    awaiting_text = models.JSONField(default=list, blank=True, editable=False)
    # None for a feed or a news sitemap, and until the address has first answered.
    archive = models.OneToOneField(
        SiteArchive, models.SET_NULL, null=True, blank=True, editable=False
    )

    SET_BY_POLLS = (
        "title",
        "due_at",
        "retry_at",
        "polled_at",
        "succeeded_at",
        "failures",
        "last_error",
        "last_error_at",
        "articles_added",
        "conditions",
        "awaiting_text",
        "archive",
    )

    def __str__(self) -> str:
        return self.title or self.url

    @property
    def health(self) -> Health:
        if self.failures:
            return self.Health.FAILING
        if self.succeeded_at is None:
            return self.Health.NEW
        is_recent = self.last_error_at and self.last_error_at >= self.succeeded_at
        return self.Health.TROUBLED if is_recent else self.Health.HEALTHY

    @property
    def is_feed(self) -> bool:
        """Says whether its address is known to be a feed's, whatever that answers with later."""
        return self.archive is None and self.succeeded_at is not None

    @property
    def labels(self) -> dict[str, str | list[str]]:
        chosen = {"category": self.category.strip(), "publisher": self.publisher.strip()}
        return {n: value for n, value in (chosen | {"editions": self.editions}).items() if value}


class FeedEntry(models.Model):
    """The link from a feed's entry to its article, with digests of what the entry last said."""

    key = models.CharField(max_length=24, primary_key=True)
    article_id = models.TextField()
    digest = models.CharField(max_length=24)
    field_digests = models.JSONField(default=dict)

    class Meta:
        verbose_name_plural = "feed entries"

    def __str__(self) -> str:
        return self.article_id
