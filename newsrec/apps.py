"""The project's one Django app."""

from importlib import import_module

from django.apps import AppConfig
from django.core import checks

from newsrec.base import logs
from newsrec.web.server.tls import check_exposure


class NewsrecConfig(AppConfig):
    name = "newsrec"
    verbose_name = "Newsroom"

    def ready(self) -> None:
        import_module("newsrec.journal.signals")
        import_module("newsrec.reports.signals")
        logs.install_hooks()
        checks.register(check_exposure, checks.Tags.security, deploy=True)
