"""Reads that a page gives up on at a deadline."""

import pytest
from django.conf import settings
from polars.exceptions import PanicException

from newsrec.storage import deadlines


def test_a_read_that_panics_leaves_its_store_in_use(monkeypatch):
    timeouts = settings.STORE_TIMEOUTS._replace(page_on_database=10)
    monkeypatch.setattr(settings, "STORE_TIMEOUTS", timeouts)

    def panic():
        raise PanicException("which is no Exception")

    with pytest.raises(PanicException):
        deadlines.mongodb(panic)
    assert deadlines.mongodb(len, "read") == 4
