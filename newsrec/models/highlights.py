from django.db import models


class Subscription(models.Model):
    """A reader's wish for e-mail highlights. It counts once its address has confirmed it."""

    reader_id = models.TextField(unique=True)
    email = models.TextField(db_index=True)  # in lower case
    hour = models.PositiveSmallIntegerField()  # where the reader is
    language = models.TextField()
    token = models.TextField(db_index=True)  # in its links; a merge copies it for a moment
    asked_at = models.BigIntegerField()
    confirmed_at = models.BigIntegerField(null=True)
    next_at = models.BigIntegerField(null=True, db_index=True)  # None until it is confirmed


class Mailing(models.Model):
    """One mail. It is written before the mail goes, so that a crash can't send a second."""

    reader_id = models.TextField(db_index=True)
    request_id = models.TextField(db_index=True)  # of its exposure, and in its links
    time = models.BigIntegerField()
    articles = models.JSONField()  # their numbers, in order
