"""Django's settings for a command that only prints help or a list, and so needs few of the apps."""

from newsrec.settings import *  # noqa: F403

INSTALLED_APPS = ["newsrec", "django.contrib.auth", "django.contrib.contenttypes"]
