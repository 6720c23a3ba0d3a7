from django.conf import settings
from django.db import models


class WeeklyRecipient(models.Model):
    """An address that gets the weekly mail: a person's own at the desk, or one an admin named."""

    email = models.TextField()  # in lower case
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, null=True)
    editions = models.JSONField(default=list)  # the only ones in its mail; a user's own beat them


class WeeklyMailing(models.Model):
    """One week's mail to one address. It is saved before it is sent, so no second can go."""

    week = models.DateField()  # its Monday
    email = models.TextField()
    editions = models.TextField()  # casefolded, sorted and one a line
    outcome = models.TextField(default="It may not have gone.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["week", "email", "editions"], name="weekly_mail_once")
        ]
