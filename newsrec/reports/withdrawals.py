"""An article's withdrawals, each with its receipt.

The sums behind a receipt move on once the article is served again, so it is stored before then.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from django.db.models import QuerySet

from newsrec.models import PastReceipt
from newsrec.reports.receipt import Receipt, Surface, receipt_for, receipts_for
from newsrec.storage.mongo import Document


class Withdrawal(NamedTuple):
    withdrawn_at: int
    restored_at: int | None  # None while it lasts


def withdrawals_of(document: Document) -> list[Withdrawal]:
    """Returns an article's withdrawals and its twins', the latest first."""
    past = _past(document).order_by("-restored_at").values_list("withdrawn_at", "restored_at")
    lasting = document.get("withdrawn_at")
    ended = [Withdrawal(*each) for each in past if each[0] != lasting]
    return ended if lasting is None else [Withdrawal(lasting, None), *ended]


def receipt_of(document: Document, withdrawal: Withdrawal) -> Receipt:
    if withdrawal.restored_at is None:
        return receipt_for(document["number"])
    figures = _past(document).filter(withdrawn_at=withdrawal.withdrawn_at)[0].figures
    return Receipt(**figures | {"surfaces": [Surface(*each) for each in figures["surfaces"]]})


def close(documents: Sequence[Document], now: int) -> None:
    """Stores the receipts of withdrawn articles that are about to come back."""
    receipts = receipts_for([each["number"] for each in documents])
    PastReceipt.objects.bulk_create(
        [
            PastReceipt(
                article=each["number"],
                withdrawn_at=each["withdrawn_at"],
                restored_at=now,
                figures=asdict(receipt),
            )
            for each, receipt in zip(documents, receipts, strict=True)
        ],
        update_conflicts=True,
        unique_fields=["article", "withdrawn_at"],
        update_fields=["restored_at", "figures"],
    )


def _past(document: Document) -> QuerySet[PastReceipt]:
    return PastReceipt.objects.filter(article__in=[document["number"], *document.get("twins", ())])
