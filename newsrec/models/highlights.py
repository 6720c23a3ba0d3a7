from django.db import models


class Subscription(models.Model):
    """A reader's wish for e-mail highlights. It counts once its address has confirmed it.

    A change of address waits in `asked_email` until that has confirmed too.
    """

    reader_id = models.TextField(unique=True)
    email = models.TextField(db_index=True)  # in lower case
    hour = models.PositiveSmallIntegerField()  # where the reader is
    language = models.TextField()  # of its wording; empty to follow the reader's profile
    asked_in = models.JSONField(default=list, blank=True)  # base languages, which choose articles
    editions = models.JSONField(default=list, blank=True)  # the only ones in its mail, if any
    token = models.TextField(db_index=True)  # to unsubscribe by; a merge copies it for a moment
    asked_email = models.TextField()  # the address that the reader gave last
    confirmation_token = models.TextField(db_index=True)  # sent only to that address
    asked_at = models.BigIntegerField()
    confirmed_at = models.BigIntegerField(null=True)  # None again once it has bounced
    bounced_at = models.BigIntegerField(null=True)  # when the server said that there is no `email`
    next_at = models.BigIntegerField(null=True, db_index=True)  # None unless it is confirmed
    retry_until = models.BigIntegerField(null=True)  # for a mail that the server has held up

    @property
    def active_email(self) -> str | None:
        """The address that highlights go to, if there is one."""
        return None if self.confirmed_at is None else self.email

    @property
    def awaits_confirmation(self) -> bool:
        return self.asked_email != self.active_email and self.bounced_at is None


class Mailing(models.Model):
    """One mail of highlights. It is saved before it is sent, so a crash can't send a second."""

    reader_id = models.TextField(db_index=True)
    request_id = models.TextField(db_index=True)  # of its exposure, and in its links
    time = models.BigIntegerField()
    articles = models.JSONField()  # their numbers, in order
    # These keep its unsubscribe link working, whatever becomes of the subscription.
    token = models.TextField(db_index=True)
    address_hash = models.TextField(db_index=True)
