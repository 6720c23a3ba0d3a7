"""The Celery task by which a web process has unknown pages read at once."""

from newsrec.scheduling.queues import app
from newsrec.sources.jobs import READ_AT_ONCE, UNKNOWN_PAGES


@app.task(name=READ_AT_ONCE)
def read_unknown_pages() -> None:
    from django_celery_beat.models import PeriodicTask

    from newsrec.sources.web_pages import unknown_pages

    if PeriodicTask.objects.filter(name=UNKNOWN_PAGES.task_name, enabled=False).exists():
        return
    # A page that came as the last run ended found the job running, and so woke nobody.
    while unknown_pages.waiting():
        run = UNKNOWN_PAGES.run_unless_running()
        if run is None or run.status == run.Status.FAILED:
            return
