"""Keeps a withdrawal's receipt when its article comes back, whichever way that happens."""

from typing import Any

from django.dispatch import receiver

from newsrec.articles.signals import restoring


@receiver(restoring)
def _keep_receipts(documents: list[dict[str, Any]], time: int, **_: Any) -> None:
    from newsrec.reports import withdrawals  # here, so that `--help` loads no store's driver

    withdrawals.close(documents, time)
