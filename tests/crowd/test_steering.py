"""Sixty readers from one address move next to nothing, and sixty from sixty networks do."""

import pytest

from newsrec import engine
from newsrec.accounts import keys
from newsrec.base import clock
from newsrec.pages.jobs import GROUPS
from newsrec.storage import articles
from newsrec.training.decisions import decision_events
from newsrec.training.replay.site_dataset import dataset_from_log
from newsrec.trends.jobs import TRENDS
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader as Stranger
from newsrec_core.time import DAY
from ranking.features import ROW
from tests.crowd.browsers import MADE_UP, act, all_act, one_address, own_networks, small_site
from tests.related.newsroom import related, take_turn
from tests.web.app.readers import Reader
from tests.web.widget.visitors import ORIGIN, Visitor


def share_with_it_on_top(site, article):
    site.settle()
    readers = [*(f"r{number}" for number in range(36)), *"wxyz"]  # the last four are newcomers
    return sum(article in site.ids(each, peek=True)[:3] for each in readers) / len(readers)


def hot_place(site, article):
    site.settle()
    return [item["id"] for item in site.get("/hot", limit=300)["items"]].index(article) + 1


@pytest.mark.slow
@pytest.mark.parametrize("how", [{}, {"skew": 0, "quiet_hours": 5}], ids=["usual", "flat, quiet"])
def test_pages_follow_many_networks_and_not_one(site, how):
    small_site(site, **how)
    key = keys.create("paper", "public", origins=[ORIGIN])

    def read_in_the_widget(address_of, article):
        for number in range(MADE_UP):
            visitor = Visitor(key, address_of(number)).consent()
            assert visitor.report({"type": "read", "article_id": article})["added"] == 1

    read_in_the_widget(one_address, "a298")
    assert share_with_it_on_top(site, "a298") <= 0.1
    read_in_the_widget(own_networks, "a299")
    assert share_with_it_on_top(site, "a299") >= 0.5


@pytest.mark.slow
def test_a_read_that_is_sent_many_times_is_read_together_with_others_once(site):
    small_site(site)
    for number in range(MADE_UP):
        for seconds in (50, 60, 70, 80, 90):
            act(f"made-up{number}", one_address(number), "a298", dwell_seconds=seconds)
        act(f"made-up{number}", one_address(number), f"a{number:03}")
    assert share_with_it_on_top(site, "a298") <= 0.1


@pytest.mark.slow
def test_asking_for_pages_and_ignoring_them_lowers_no_articles_appeal(site):
    def appeal():
        site.settle()
        trace = engine.score(
            Query(Stranger(""), clock.now()), site.state.site_cache.snapshot, Policy()
        )
        return trace.features[ROW["appeal"], 0]

    site.stock(1)
    key = keys.create("paper", "public", origins=[ORIGIN])
    for _ in range(30):
        assert Visitor(key).consent().ids() == ["a000"]
    assert appeal() == 1
    for number in range(30):
        site.page(f"r{number}")
    assert appeal() < 0.9


@pytest.mark.slow
def test_the_hot_list_follows_many_networks_and_not_one(site):
    small_site(site)
    all_act(one_address, "a298", "like")
    all_act(own_networks, "a299", "like")
    assert (hot_place(site, "a299"), hot_place(site, "a298") > 10) == (1, True)
    portraits = [site.get(f"/articles/{id}")["portrait"] for id in ("a298", "a299")]
    assert [each["likes"] for each in portraits] == [MADE_UP, MADE_UP]
    ratio = portraits[1]["hot_value"] / portraits[0]["hot_value"]
    assert ratio == pytest.approx(MADE_UP / 2, rel=0.01)


def test_the_app_weighs_by_the_clients_network(site):
    site.stock(1)
    for address in ("198.51.100.7", "198.51.100.8", "198.51.101.7"):
        reader = Reader(address)
        reader.open("/")
        reader.press(reader.read("a000"), "like")
    site.settle()
    portrait = site.get("/articles/a000")["portrait"]
    assert (portrait["reads"], portrait["likes"]) == (3, 3)
    assert portrait["hot_value"] == pytest.approx(2.5 * 7, rel=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("pieces", [1, MADE_UP])
def test_trends_follow_many_networks_and_not_one(site, pieces):
    site.stock(1, "sport", category="Sport")
    for days_ago in (2, 1, 0):
        read = {"article_id": "sport000", "type": "read", "time": clock.now() - days_ago * DAY}
        site.send(*({"reader_id": f"r{number}", **read} for number in range(200)))
    for topic, address_of in (("Chess", one_address), ("Opera", own_networks)):
        ids = site.stock(pieces, topic, category=topic)
        for number in range(MADE_UP):
            act(f"{topic}{number}", address_of(number), ids[number % pieces])
    assert TRENDS.run().status == "done"
    names = {item["name"] for item in site.get("/trends")["items"]}
    assert {name[:5] for name in names} == {"Opera"}


def test_a_groups_favourites_follow_many_networks_and_not_one(site):
    site.stock(20, hours_old=12)
    for address_of, article in ((one_address, "a000"), (own_networks, "a001")):
        all_act(address_of, article, count=10)
        all_act(address_of, article, "like", count=10)
        for number in range(10):
            site.profile(f"{address_of.__name__}{number}", gender="female", age=30)
    GROUPS.run()
    site.settle()
    favourites = site.state.site_cache.snapshot.groups["female, 23 or over"]
    assert favourites.tolist() == [articles.get("a001")["number"]]


@pytest.mark.slow
def test_co_reading_follows_many_networks_and_not_one(site):
    oldest = site.stock(2, "old", hours_old=48)
    site.stock(10)
    site.send(*((f"r{number}", "a009", "read") for number in range(200)))
    for address_of, article in zip((one_address, own_networks), oldest, strict=True):
        for number in range(MADE_UP):
            for each in ("a000", article):
                act(f"{article}-{number}", address_of(number), each)
    take_turn(site)
    first = related(site, "a000", limit=3)
    assert (oldest[0] in first, first[0]) == (False, oldest[1])


def test_a_model_learns_from_one_click_of_a_network_and_from_all_of_a_server(site):
    site.stock(2)
    all_act(one_address, "a000", count=10)
    site.send(*((f"r{number}", "a001", "read") for number in range(10)))
    assert len(decision_events(dataset_from_log())) == 11
