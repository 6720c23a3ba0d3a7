"""The button that runs the night."""

from django_celery_beat.models import IntervalSchedule, PeriodicTask

from newsrec import celery
from newsrec.models import JobRun
from newsrec.scheduling import night
from newsrec.scheduling.job import NIGHTLY_TASK, Job
from newsrec.scheduling.queues import BATCH, app
from newsrec.scheduling.registry import nightly_jobs
from tests.web.desk.staff import audit_trail, words_of

PRESS = "jobs/nightly/run/"
NAMES = [job.name for job in nightly_jobs()]


def work():
    """Does what the worker would with the tasks that wait for it."""
    with app.connection_for_read() as connection:
        while message := connection.default_channel.basic_get(BATCH, no_ack=True):
            app.tasks[message.headers["task"]]()


def ran():
    runs = JobRun.objects.filter(job__in=NAMES)  # `related` runs another job within it
    return list(runs.order_by("id").values_list("job", flat=True))


def test_two_presses_run_one_night_in_order(site, eve):
    assert "starts as soon as the worker is free" in words_of(eve.post(PRESS))
    assert "no other was started" in words_of(eve.post(PRESS))
    work()
    celery.catch_up()
    assert ran() == NAMES
    assert audit_trail("job") == ["eve started job nightly"]
    assert "Run the night now" in eve.reads("jobs/")


def test_a_running_night_shows_and_a_press_starts_no_second(site, eve, monkeypatch):
    said = []
    press = Job("portraits", lambda time: said.append(words_of(eve.post(PRESS))) or "Pressed")
    for module in ("night", "registry"):
        monkeypatch.setattr(f"newsrec.scheduling.{module}.nightly_jobs", lambda: [press])
    eve.post(PRESS)
    work()
    site.run("job", "nightly")
    work()
    assert ran() == ["portraits"] * 2 and night.state() is None
    for words in said:
        assert f"The night is running: portraits, job 2 of {len(NAMES)}" in words
        assert "no other was started" in words and "Run the night now" not in words


def test_a_request_whose_task_was_lost_is_met_within_the_minute(site):
    night.ask()
    celery.catch_up()
    assert ran() == NAMES


def test_only_an_admin_runs_a_night_that_is_paused(site, eve, ada):
    every = IntervalSchedule.objects.create(every=1, period="days")
    PeriodicTask.objects.create(name=NIGHTLY_TASK, task=NIGHTLY_TASK, interval=every, enabled=False)
    assert "Run the night now" not in eve.reads("jobs/")
    assert eve.post(PRESS).status_code == 403
    ada.post(PRESS)
    assert night.state() == "waiting"
