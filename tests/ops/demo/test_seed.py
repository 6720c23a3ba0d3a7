"""The demo is always today's news."""

import pytest

from newsrec.base import clock
from newsrec.files.times import parse_time
from newsrec.models import JobRun
from newsrec.ops.demo.seed import run_remaining_jobs, seed
from newsrec.scheduling.registry import nightly_jobs
from newsrec_core.time import DAY, HOUR


@pytest.mark.slow
def test_the_demo_has_todays_news_and_readers_when_started_again_days_later(
    site, pass_time, configure
):
    configure(training_clicks=1500)  # enough to train on and to hold out, of the demo's many
    for days in (0, 9):
        pass_time(days * DAY)
        seed()
        site.settle()
        hot = site.get("/hot", limit=100)["items"]
        newest = max(parse_time(item["published_at"], "UTC") for item in hot)
        assert 0 <= clock.now() - newest < 3 * HOUR
        assert len(hot) == 100
        assert hot[-1]["hot_value"] > 0
        site.profile(f"new{days}", age=20, gender="female")
        assert "group" in {item["source"] for item in site.page(f"new{days}")["items"]}
        [first, *_] = site.page(f"new{days}", "who-to-follow")["items"]
        assert first["name"].startswith("Simulated reader")
    run_remaining_jobs()
    assert {job.name for job in nightly_jobs()} <= set(JobRun.objects.values_list("job", flat=True))
    assert not JobRun.objects.filter(status="failed")
