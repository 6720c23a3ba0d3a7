"""The demo is always today's news."""

import pytest

from newsrec.base import clock
from newsrec.files.times import parse_time
from newsrec.models import HeadlineTest, JobRun
from newsrec.ops.demo import history, places, population, trials
from newsrec.ops.demo.seed import run_remaining_jobs, seed, served_by_the_engine
from newsrec.scheduling.registry import nightly_jobs
from newsrec.storage.log import exposures
from newsrec_core.time import DAY, HOUR
from tests.experiments.running import by_arm


def check_the_past(site):
    ended, running = HeadlineTest.objects.order_by("pk")
    assert ended.started_at < ended.ended_at < clock.now() - DAY
    assert ended.variants[ended.winner]["title"].startswith("For sale")  # and not the bait
    assert running.ended_at is None
    by_module = site.get("/reports", by="module")["items"]
    assert {"top", "for-you", "read-next"} <= {each["key"] for each in by_module if each["seen"]}
    assert sum(each["subscriptions"] for each in by_module) > 5
    assert all(arm["readers"] > 100 for arm in by_arm(site, trials.HOLDBACK).values())
    held = (page for _, page in exposures.after(0, 500) if places.HELD_BACK in page.arms.values())
    assert {each.name for page in held for each in page.lists} == {"hot", "latest", "related"}
    reader = population.regulars()[0]
    live = served_by_the_engine(site.state.site_cache, reader, places.HOME_PAGE, clock.now(), None)
    assert len(live.cards) == 7


@pytest.mark.slow
def test_the_demo_has_todays_news_and_readers_when_started_again_days_later(
    site, pass_time, configure, monkeypatch
):
    configure(training_clicks=1500)  # enough to train on and to hold out, of the demo's many
    for days, simulated in ((0, 6), (9, 3)):
        monkeypatch.setattr(history, "LENGTH", simulated * DAY)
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
        if not days:
            check_the_past(site)
    run_remaining_jobs()
    assert {job.name for job in nightly_jobs()} <= set(JobRun.objects.values_list("job", flat=True))
    assert not JobRun.objects.filter(status="failed")
