import re
import threading
from pathlib import Path

import pytest
from django.urls import resolve
from prometheus_client import values

from newsrec.base.metrics import ProcessMetrics, metrics
from newsrec.scheduling.job import Job
from newsrec.storage import deadlines
from newsrec.web.server.routes import Routes
from newsrec_core.time import HOUR
from tests.web.monitoring.scraping import samples


@pytest.fixture
def counting(tmp_path, monkeypatch):
    """This process counts as a web process does, until the test ends."""
    monkeypatch.setenv("PROMETHEUS_MULTIPROC_DIR", "")
    monkeypatch.setattr(values, "ValueClass", values.ValueClass)
    monkeypatch.setattr(metrics, "__dict__", vars(ProcessMetrics()))
    metrics.start(tmp_path / "metrics")
    yield
    values.close_all_multiprocess_files()
    metrics._claim.close()


def scrape(site):
    return samples(site.http.get("http://127.0.0.1/metrics"))


def test_lags_show_what_waits_and_end_once_it_is_applied(site, pass_time):
    [article, _] = site.stock(2)
    site.send(("ann", article, "read"))
    site.page("ann")
    pass_time(HOUR)
    waiting = scrape(site)
    site.settle()
    folded = scrape(site)

    assert waiting["exposure_queue_length"] == 1
    for lag in ("fold_lag_seconds", "exposure_queue_lag_seconds"):
        assert 3600 <= waiting[lag] < 3660
        assert folded[lag] == 0


def test_new_events_and_degraded_pages_are_counted(site, counting, redis_down):
    [article, _] = site.stock(2)
    event = {"id": "e", "reader_id": "ann", "article_id": article, "type": "read"}
    before = scrape(site)
    site.send(event, ("bob", article, "like"))
    site.send(event)
    site.page("ann")
    with redis_down():
        site.page("ann")
    after = scrape(site)
    assert after["events_total"] - before["events_total"] == 2
    assert after["degraded_pages_total"] - before["degraded_pages_total"] == 1


def test_a_failed_job_keeps_the_time_of_its_last_success(site):
    good = Job("groups", lambda time: "").run()
    Job("groups", lambda time: str(1 / 0)).run()
    found = scrape(site)
    assert found["job_failed", "groups"] == 1
    assert found["job_last_success_timestamp_seconds", "groups"] == pytest.approx(
        good.finished_at.timestamp(), abs=1e-3
    )


def test_the_alerts_use_only_metrics_that_exist(site):
    rules = Path(__file__).parents[3] / "deploy" / "alerts.yml"
    used = set(re.findall(r"newsrec_\w+", rules.read_text().replace("_bucket", "")))
    described = re.findall(r"# TYPE (\w+)", site.http.get("http://127.0.0.1/metrics").text)
    assert used and used <= set(described)


@pytest.mark.parametrize(
    "path",
    ["/", "/api/v1/readers/a%2Fb/hot", "/api/v1/readers/hot", "/desk/rules/3/", "/reset/7/c-9f"],
)
@pytest.mark.parametrize("mount", ["", "/recs"])
def test_a_path_is_named_after_the_route_that_django_takes(path, mount):
    route = re.sub(r"<\w+:", "<", resolve(path).route)
    assert Routes("/recs").name_of(mount + path) == f"/{route}"


def test_all_other_paths_share_a_name():
    assert {Routes("").name_of(path) for path in ("/api/v1/x", "/wp-admin", "*")} == {"unknown"}


def test_a_question_that_hangs_is_not_asked_again():
    let_go = threading.Event()
    first = deadlines.start(let_go.wait)
    assert deadlines.start(let_go.wait) is first
    let_go.set()
    assert first.result(5)
    assert deadlines.start(let_go.wait) is not first
