"""The variant that a reader gets in each running test, and what they did about it."""

from django.db.models import Q

from newsrec.base import clock
from newsrec.headlines import assignments
from newsrec.models import HeadlineReader, HeadlineTest
from newsrec.storage.mongo import Document
from newsrec.storage.reader_data import PersonalData, Phase, listed, table


def _counted(reader_id: str) -> Document:
    rows = HeadlineReader.objects.filter(reader_id=reader_id)
    fields = ("variant", "place", "seen", "read", "dwell_seconds")
    return {"headline_tests": listed(rows, *fields, test="count__test")}


def _tests() -> list[int]:
    """Returns the tests that Redis may still hold readers for."""
    recent = Q(ended_at=None) | Q(ended_at__gt=clock.now() - assignments.KEPT_FOR)
    return list(HeadlineTest.objects.filter(recent).values_list("pk", flat=True))


def _assigned(reader_id: str) -> Document:
    theirs = assignments.of_reader(reader_id, _tests()).items()
    return {"headlines_given": [{"test": test, "variant": variant} for test, variant in theirs]}


def _erase(reader_id: str) -> None:
    assignments.forget_reader(reader_id, _tests())


def _merge(source: str, target: str) -> None:
    if theirs := assignments.of_reader(source, _tests()):
        assignments.keep(target, theirs)
        assignments.forget_reader(source, theirs)


PERSONAL_DATA = (
    table(HeadlineReader, _counted),
    PersonalData(("redis:*:headlines:*",), _assigned, _erase, _merge, Phase.LATE),
)
