from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models


class Account(AbstractBaseUser):
    """A reader's way back to their history. It is no Django user, so the desk can't admit it."""

    USERNAME_FIELD = "email"

    email = models.EmailField(unique=True)  # in lower case
    reader_id = models.TextField(unique=True)
    profiling = models.BooleanField(null=True)  # None leaves it to each browser
