import csv
import io

import pytest

from newsrec.base import clock
from newsrec.experiments.metrics import AT
from newsrec.models import Experiment, ExperimentCount, ExperimentUnit, Subscription
from newsrec_core.time import DAY, HOUR
from tests.experiments.running import arms, by_arm, event, placed, report, start, step
from tests.pages.home_page import HomePage
from tests.support.stores import stores_with
from tests.web.desk.staff import audit_trail


@pytest.fixture
def ann(site):
    """A reader in the arm `new` of a running experiment."""
    site.stock(30)
    start(site)
    return min(placed(50)["new"])


def values(site, *names):
    new = by_arm(site)["new"]
    return [new[name]["value"] for name in names]


def visits(site, act):
    """80 readers of each arm get a page. `act(reader, page, arm, number)` gives their events."""
    for arm, ids in placed(300).items():
        pages = [(id, site.page(id, "hot")) for id in sorted(ids)[:80]]
        if events := [e for n, (id, page) in enumerate(pages) for e in act(id, page, arm, n)]:
            site.send(*events)


def test_a_reader_counts_from_their_first_real_page(site, ann, pass_time):
    site.page(ann, peek=True)
    site.send((ann, "a000", "like"))
    assert by_arm(site)["new"]["readers"] == 0
    assert "too early to say" in report(site)["verdict"]
    pass_time(1)
    site.page(ann)
    assert (by_arm(site)["new"]["readers"], values(site, "likes")) == (1, [0])


def test_a_read_of_the_first_page_counts_though_its_clock_is_behind(site, ann):
    early = clock.now() - HOUR
    site.send(event(ann, site.page(ann), time=early, dwell_seconds=20))
    assert values(site, "click_rate", "reads", "time_spent") == [0.1, 1, 20]


def test_a_click_is_a_read_that_names_its_page_and_counts_once(site, ann):
    first, second = site.page(ann), site.page(ann, limit=5)
    site.send((ann, first["items"][5]["id"], "read"))
    assert report(site)["warnings"] == [
        "No read names its page’s request_id, so none counts as a click."
    ]
    # These reach the log before their pages do, which wait in Redis until the count.
    third = site.page(ann, limit=5)
    site.send(event(ann, third), event(ann, third, dwell_seconds=60), event(ann, second))
    site.send(event(ann, second, request_id=first["request_id"], place=1))
    assert values(site, "click_rate", "engaged_reads", "reads") == [2 / 20, 1 / 20, 4]


def test_each_metric_counts_what_it_says(site, ann, pass_time):
    page = site.page(ann)
    site.send(event(ann, page, dwell_seconds=9999), event(ann, page, "like"))
    site.send(event(ann, page, "dislike", place=1))
    for path in (f"{ann}/follows/bob", f"{ann}/follows/cat", f"{ann}/blocks/dan"):
        site.http.put(f"/readers/{path}").raise_for_status()
    names = (
        "likes",
        "dislikes",
        "time_spent",
        "follows",
        "mutual_follows",
        "blocks",
        "return_rate",
    )
    assert values(site, *names) == [1, 1, 1800, 2, 0, 1, 0]

    pass_time(3 * DAY)
    site.send((ann, "a029", "impression"))
    site.http.put(f"/readers/bob/follows/{ann}").raise_for_status()
    site.http.put(f"/readers/{ann}/social", json={"notifications": False}).raise_for_status()
    Subscription.objects.create(reader_id=ann, hour=7, asked_at=0)
    site.http.delete(f"/readers/{ann}/highlights").raise_for_status()
    names = ("mutual_follows", "return_rate", "daily_active", "unsubscribes", "push_opt_outs")
    assert values(site, *names) == [1, 1, 2 / 4, 1, 1]


def test_what_readers_did_before_the_experiment_is_kept_for_the_adjustment(site):
    site.stock(3)
    earlier = {"reader_id": "ann", "article_id": "a000", "type": "read"}
    site.send(*(earlier | {"time": clock.now() - days * DAY} for days in (1, 2, 20)))
    start(site)
    site.page("ann")
    report(site)
    [moments] = ExperimentCount.objects.get().moments.values()
    assert [moments[0][AT[name]] for name in ("earlier_days", "earlier_reads", "reads")] == [
        2,
        1,
        0,
    ]


@pytest.mark.slow
def test_a_clear_winner_is_named_in_the_api_and_the_csv(site, ann):
    visits(site, lambda id, page, arm, n: [event(id, page)] * (n < (72 if arm == "new" else 24)))
    found = report(site)
    control, new = (arm["click_rate"] for arm in found["arms"])
    assert (control["value"], new["value"], new["lift"]) == pytest.approx((0.03, 0.09, 2))
    assert 0 < new["low"] < 2 < new["high"]
    assert (found["winner"], found["warnings"]) == ("new", [])
    assert found["verdict"].startswith("new beats control on click rate, by +200.0% (between +")
    text = site.http.get("/experiments/test/report.csv").content.decode("utf-8-sig")
    rows = {(row["arm"], row["metric"]): row for row in csv.DictReader(io.StringIO(text))}
    assert float(rows["new", "click_rate"]["low"]) == new["low"]


@pytest.mark.slow
def test_an_arm_past_its_guard_is_paused(site, ann):
    visits(site, lambda id, page, arm, n: [event(id, page, "dislike")] * (arm == "new" or n < 5))
    found = report(site)
    assert found["verdict"] == "Keep control: new was paused for raising dislikes."
    assert audit_trail("experiment")[-1] == "a guard paused an arm of experiment test"
    site.settle()
    assert placed(100).keys() == {"control", None}
    step(site, "start")
    assert (placed(100).keys(), by_arm(site)["new"]["readers"]) == ({"control", "new"}, 0)


def test_lopsided_arms_are_a_mismatch(site, ann):
    for id in sorted(placed(100)["new"])[:25]:
        site.page(id, "hot")
    found = report(site)
    assert found["sample_ratio_mismatch"]
    assert found["warnings"][0].startswith("Sample-ratio mismatch: control 0 for 50.0%, new 25")


def test_an_external_arm_is_known_by_its_callers_events(site):
    site.stock(3)
    start(site, arms=arms(control={"name": "external"}))
    reader = min(placed(50)["external"])
    page = site.page(reader)
    assert (page["external"], page["items"]) == (True, [])
    assert (
        site.state.site_cache.treatment(reader).arms == {}
    )  # as in the app, which has no other list
    tie = {"reader_id": reader, "request_id": page["request_id"]}
    site.send(tie | {"article_id": "theirs2", "type": "read"})
    assert "impressions are missing" in report(site)["verdict"]
    site.send(*(tie | {"article_id": f"theirs{n}", "type": "impression"} for n in range(4)))
    assert by_arm(site)["external"]["click_rate"]["value"] == 1 / 4


def test_a_merged_reader_counts_once_and_an_erased_one_not_at_all(site, ann):
    ann, anna, *_ = sorted(placed(3000)["new"], key=len, reverse=True)
    site.send(event(ann, site.page(ann)))
    assert by_arm(site)["new"]["readers"] == 1
    site.http.post(f"/readers/{anna}/merge", json={"from": ann}).raise_for_status()
    assert (by_arm(site)["new"]["readers"], values(site, "click_rate")) == (1, [0.1])
    site.http.delete(f"/readers/{anna}").raise_for_status()
    assert by_arm(site)["new"]["readers"] == 0
    assert stores_with(f"'{anna}'") == set()


def test_a_stopped_experiment_keeps_its_figures_and_not_its_readers(site, ann, pass_time):
    page = site.page(ann)
    late = event(ann, page, "like", time=clock.now())
    step(site, "stop")
    pass_time(2 * HOUR)
    site.send(late, event(ann, page, "dislike"))
    assert values(site, "likes", "dislikes") == [1, 0]
    assert not ExperimentUnit.objects.exists()
    assert values(site, "likes") == [1]


@pytest.mark.slow
def test_a_layout_counts_as_a_page_and_has_results_by_module(site, ann, eve):
    for arm, ids in placed(100).items():
        for number, id in enumerate(sorted(ids)[:32]):
            page = HomePage(site, id)
            if number < (30 if arm == "new" else 4):
                page.report("read", page.ids["top"][0])
            if number < 8:
                page.report("read", page.ids["rail"][1], position=5)
    found = report(site)
    assert [arm["click_rate"]["value"] for arm in found["arms"]] == [12 / 160, 38 / 160]
    assert [module["name"] for module in found["modules"]] == ["top", "rail"]
    (_, top), (_, rail) = (module["arms"] for module in found["modules"])
    assert (top["name"], top["readers"], top["served"], top["clicks"]) == ("new", 32, 96, 30)
    assert top["click_rate"]["low"] > 0 == rail["click_rate"]["lift"] > rail["click_rate"]["low"]
    assert "new 32 96 30 31.2%" in eve.reads(f"experiments/{Experiment.objects.get().pk}/")
    site.http.delete(f"/readers/{ann}").raise_for_status()
    top = report(site)["modules"][0]["arms"][1]
    assert (top["readers"], top["served"], top["clicks"]) == (31, 93, 29)
