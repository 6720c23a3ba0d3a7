"""Reads and moves the marks that say how far the log has been summed up."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.forms import model_to_dict

from newsrec.models.rollups import RollupMark


def current() -> RollupMark:
    return RollupMark.objects.first() or RollupMark()


@contextmanager
def moving(read: RollupMark, **reached: int) -> Iterator[bool]:
    """Opens a transaction that moves the named marks on, from where they were `read`.

    Yields False if any mark has moved since. Another process has then added a batch, which may be
    this one, and whatever was merged with the stored sums is stale.
    """
    RollupMark.objects.get_or_create(pk=1)
    with transaction.atomic():
        unmoved = RollupMark.objects.filter(**model_to_dict(read, exclude=["id"]))
        yield bool(unmoved.update(**reached))
