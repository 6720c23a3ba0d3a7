"""Reads and moves the marks that say how far the log has been summed up."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from newsrec.models.rollups import RollupMark


def current() -> RollupMark:
    return RollupMark.objects.first() or RollupMark()


@contextmanager
def moving(**moves: tuple[int, int]) -> Iterator[bool]:
    """Opens a transaction that moves each named mark from the first value to the second.

    Yields False if one stood elsewhere, which means that another process has added this batch.
    """
    RollupMark.objects.get_or_create(pk=1)
    with transaction.atomic():
        unmoved = RollupMark.objects.filter(**{name: old for name, (old, _) in moves.items()})
        yield bool(unmoved.update(**{name: new for name, (_, new) in moves.items()}))
