"""The project's one Django app."""

from django.apps import AppConfig


class NewsrecConfig(AppConfig):
    name = "newsrec"
    verbose_name = "Newsroom"
