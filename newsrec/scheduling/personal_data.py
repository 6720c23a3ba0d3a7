"""The ids of the readers whom a split run has yet to reach."""

from newsrec.scheduling import registry, split_plan
from newsrec.storage.reader_data import derived


def _leave_out(reader_id: str) -> None:
    for job in registry.split_jobs():
        split_plan.forget_reader(job.name, reader_id)


PERSONAL_DATA = (
    derived(("redis:*:plan:readers",), "It holds only the id, while a job runs.", _leave_out),
)
