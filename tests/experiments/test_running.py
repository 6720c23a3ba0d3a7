import pytest

from newsrec.base import clock
from newsrec.engine import FEATURES
from newsrec.notifications.push import recipients
from newsrec.pages.site_cache import SiteCache
from newsrec.social import accounts
from newsrec.storage import exposure_queue, rankers
from newsrec.storage.log import exposures
from newsrec_core.forest import Forest
from newsrec_core.ranker import Ranker
from newsrec_core.time import DAY
from tests.experiments.running import arms, placed, start, step
from tests.web.desk.staff import audit_trail


def one_in_each(name="test"):
    found = placed(200, name)
    return min(found["control"]), min(found["new"])


def train():
    return rankers.save(Ranker(Forest.blank(1)), FEATURES, {"status": rankers.LIVE})


@pytest.mark.parametrize(
    ("design", "words"),
    [
        ({"arms": arms(new={"settings": {"fresh_shar": 1}})}, "fresh_shar is no setting"),
        ({"arms": arms(new={"settings": {"fresh_share": 7}})}, "fresh_share must be a number"),
        ({"arms": arms(new={"settings": {"fresh_share": None}})}, "fresh_share must be"),
        ({"arms": arms(new={"settings": {"learn": False}})}, "learn can't differ"),
        ({"arms": arms(new={"settings": {"disabled_sources": ["x"]}})}, "disabled_sources may"),
        ({"arms": arms(control={"share": 0.6})}, "control 0.6 + new 0.5 is 1.1"),
        ({"arms": arms(share=-0.5)}, "The share of control"),
        ({"arms": arms()[:1]}, "from 2 to 10 arms"),
        ({"arms": arms(new={"name": "control"})}, "Two arms have the name control"),
        ({"arms": arms(new={"setting": {}})}, "setting is none of"),
        ({"arms": arms(new={"model": 4})}, "model 4"),
        ({"arms": arms(new={"with_rules": ["top"]})}, "the rule top"),
        ({"arms": arms(), "goal": "fun"}, "The goal must be"),
        ({"arms": arms(), "guards": {"likes": 1}}, "likes can have no guard"),
        ({"arms": arms(), "unit": "author"}, "held_back"),
    ],
)
def test_a_bad_design_is_refused_by_name(site, design, words):
    answer = site.http.put("/experiments/test", json=design)
    assert (answer.status_code, site.get("/experiments")["items"]) == (400, [])
    assert words in answer.json()["detail"]


def test_a_reader_has_one_arm_on_every_worker_and_page_and_it_is_logged(site):
    site.stock(3)
    start(site, arms=arms(share=0.2))
    assert len(placed(2000)["new"]) == pytest.approx(400, abs=75)
    _, reader = one_in_each()
    assert SiteCache().refreshed().treatment(reader).arms == {"test": "new"}
    pages = [site.page(reader, name)["experiments"] for name in ("recommended", "hot")]
    exposure_queue.drain()
    assert pages == [page.arms for _, page in exposures.after(0, 9)] == [{"test": "new"}] * 2


def test_ramping_up_moves_nobody_out_of_a_treatment(site):
    first = start(site, arms=arms(share=0.1), traffic=0.3)
    treated = placed(1000)["new"]
    assert start(site, arms=arms(share=0.1))["since"] == first["since"]
    assert treated < (treated := placed(1000)["new"])
    third = [{"name": "third", "share": 0.2}]
    assert start(site, arms=arms({"share": 0.4}, share=0.4) + third)["since"] != first["since"]
    assert treated < placed(1000)["new"]


def test_layers_overlap_independently_and_one_layer_shares_no_reader(site):
    fresher = arms(new={"settings": {"fresh_share": 0.3}})
    for name in ("one", "two"):
        start(site, name, arms=fresher, layer="trials", traffic=0.4)
    start(site, "other")
    one, two, other = (placed(3000, name) for name in ("one", "two", "other"))
    assert (one["new"] | one["control"]) <= two[None]
    assert len(one["new"] & other["new"]) / len(one["new"]) == pytest.approx(0.5, abs=0.09)
    for more, words in (({"layer": "trials"}, "only 0.2 left"), ({}, "changes fresh_share too")):
        assert words in site.http.put("/experiments/x", json={"arms": fresher, **more}).text


def test_an_arm_may_differ_in_settings_hot_values_rules_model_and_push(site):
    site.stock(2)
    site.send(("x", "a000", "like"), ("y", "a001", "read"))
    site.stock(1, "old", hours_old=200)
    later = {"action": "pin", "articles": ["old000"], "starts_at": clock.now() + 99 * DAY}
    site.http.put("/rules/top", json=later).raise_for_status()
    settings, version = {"hot_like_weight": 0, "push_budget": 1}, train()
    start(site, arms=arms(new={"settings": settings, "with_rules": ["top"], "model": 0}))
    control, new = one_in_each()
    assert site.ids(control, "hot") == ["a000", "a001", "old000"]
    assert site.ids(new, "hot") == ["old000", "a001", "a000"]
    exposure_queue.drain()
    models = {page.reader_id: page.policy[-1] for _, page in exposures.after(0, 9)}
    assert models == {control: str(version), new: "0"}
    found = recipients.load(accounts.enrolled(id).number for id in (control, new))
    assert {each.id: each.policy.push_budget for each in found.values()} == {control: 3, new: 1}

    assert step(site, "ship", arm="new").json()["state"] == "shipped"
    assert site.page("anyone", "hot")["experiments"] == {}
    assert site.ids("another", "hot") == ["old000", "a001", "a000"]
    assert site.state.site_cache.snapshot.model is None


def test_each_step_acts_and_is_in_the_audit_trail(site):
    start(site)
    before = placed(50)
    start(site)
    step(site, "pause")
    assert placed(50).keys() == {None}
    step(site, "start")
    assert placed(50) == before
    step(site, "stop")
    assert placed(50).keys() == {None}
    assert step(site, "start").status_code == 409
    assert site.http.put("/experiments/test", json={"arms": arms()}).status_code == 409
    assert site.http.delete("/experiments/test").status_code == 204
    assert step(site, "pause").status_code == 404
    verbs = ("started", "paused", "resumed", "stopped", "deleted")
    assert audit_trail("experiment") == [f"tests {verb} experiment test" for verb in verbs]


def test_a_holdback_keeps_its_experience_and_is_in_no_other_experiment(site):
    start(site, "test", arms=arms(new={"settings": {"fresh_share": 0.3}}))
    start(site, "year", arms=arms(share=0.9), holdback=True)
    held = placed(400, "year")["control"]
    assert placed(400)[None] == held
    step(site, "ship", arm="new")
    train()
    site.settle()
    theirs, others = (site.state.site_cache.treatment(id) for id in one_in_each("year"))
    assert (theirs.policy.fresh_share, theirs.snapshot.model) == (0.1, None)
    assert (others.policy.fresh_share, others.snapshot.model.version) == (0.3, 1)
