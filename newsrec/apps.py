"""The project's one Django app."""

from importlib import import_module

from django.apps import AppConfig
from django.core import checks

from newsrec.monitoring import logs
from newsrec.serving.tls import check_exposure


class NewsrecConfig(AppConfig):
    name = "newsrec"
    verbose_name = "Newsroom"

    def ready(self) -> None:
        import_module("newsrec.backup.journal.signals")
        logs.take_over()
        checks.register(check_exposure, checks.Tags.security, deploy=True)
