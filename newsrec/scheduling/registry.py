"""Every job that a capability declares."""

from datetime import timedelta
from functools import cache

from newsrec.base.declarations import declarations
from newsrec.scheduling.job import Job


@cache
def all_jobs() -> dict[str, Job]:
    """Returns the scheduled jobs by name: the most frequent first, then the night's in order."""
    found = (each for module in declarations("jobs") for each in vars(module).values())
    jobs = [each for each in found if isinstance(each, Job) and (each.every or each.night_order)]
    jobs.sort(key=lambda job: (job.every or timedelta.max, job.night_order))
    return {job.name: job for job in jobs}


def nightly_jobs() -> list[Job]:
    """Returns the night's jobs, in the order in which they run."""
    by_night = (job for job in all_jobs().values() if job.night_order)
    return sorted(by_night, key=lambda job: job.night_order)


def split_jobs() -> list[Job]:
    """Returns the jobs that a large site splits by reader."""
    return [job for job in all_jobs().values() if job.by_reader]


def on_demand(name: str) -> Job:
    """Returns what runs when somebody asks for the job of this name."""
    job = all_jobs()[name]
    return job.on_demand or job
