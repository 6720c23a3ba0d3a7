from django.db import models


class JournalEntry(models.Model):
    """A change that restoring an earlier backup must not undo. It names readers only by hash.

    Rows commit in the order of their numbers, and are never edited or deleted.
    """

    class Kind(models.TextChoices):
        KEY = "key"
        PERSON = "person"
        PASSWORD = "password"
        SIGN_OUT = "sign-out"
        WEBHOOK = "webhook"
        FEED = "feed"
        ARTICLE = "article"
        HEADLINES = "headlines"
        ERASURE = "erasure"
        PROFILING = "profiling"
        PRIVACY = "privacy"
        BLOCK = "block"
        MAIL = "mail"
        PUSH = "push"
        READER_FEEDS = "reader-feeds"
        # These two are about the journal itself.
        FOLDERS = "folders"
        RESTORE = "restore"

    number = models.BigAutoField(primary_key=True)
    id = models.TextField(unique=True)  # random, and the same in every copy of the journal
    time = models.BigIntegerField()  # never before that of an earlier entry
    kind = models.TextField(choices=Kind)
    subject = models.TextField()
    details = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["kind", "subject"], name="journal_by_subject")]
