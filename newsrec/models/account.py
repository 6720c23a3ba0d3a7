from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models


class Account(AbstractBaseUser):
    """A reader's sign-in to the app. It is no Django user, so the desk can't admit it."""

    USERNAME_FIELD = "email"

    email = models.EmailField(unique=True)  # in lower case
    reader_id = models.TextField(unique=True)
    profiling = models.BooleanField(null=True)  # None leaves it to each browser


class AccountSession(models.Model):
    """A browser that is signed in to an account. Its cookie opens the account while this exists."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="sessions")
    key = models.TextField()  # empty for the one session that all cookies without a key share
