import csv

import pytest

from newsrec.pages.site_cache import SiteCache
from newsrec.storage import articles, redis
from tests.headlines.newsroom import BOLD, OWN, PATH, VARIANTS, card_in
from tests.web.app.readers import Reader
from tests.web.widget.visitors import ORIGIN, Visitor


def shown(card):
    return card["variant"], card["title"], card["image_url"]


def test_a_reader_keeps_their_variant_on_every_list_and_in_every_process(site, newsroom):
    newsroom.start()
    newsroom.set_shares(0, 1)
    once = {"headers": {"Idempotency-Key": "first"}}
    first = site.http.get("/readers/ann/recommended", **once).json()
    newsroom.set_shares(1, 0)
    site.state.site_cache = SiteCache().refreshed()

    layout = {"modules": [{"name": "top", "list": "latest"}]}
    pages = [
        first,
        site.http.get("/readers/ann/recommended", **once).json(),
        site.page("ann", "hot"),
        site.http.post("/readers/ann/layout", json=layout).json()["modules"][0],
        site.get("/articles/ferry/related", reader_id="ann"),
    ]
    assert {shown(card_in(page)) for page in pages} == {tuple(VARIANTS[1].values())}
    assert shown(newsroom.card("later")) == ("plain", OWN, "https://example.com/own.jpg")


def test_new_readers_are_split_by_the_shares(newsroom):
    newsroom.start()
    newsroom.set_shares(0.8, 0.2)
    number, cache = articles.get("bridge")["number"], newsroom.site.state.site_cache
    names = [cache.cards_for(f"r{n}", [number])[number].headline.name for n in range(400)]
    assert names.count("bold") == pytest.approx(80, abs=25)


def test_nobody_in_particular_gets_the_baseline_until_there_is_a_winner(site, newsroom):
    visitor = Visitor(public_key(site))
    newsroom.start(VARIANTS[::-1])
    newsroom.set_shares(1, 0)

    def names():
        pages = site.get("/hot"), visitor.get("picks", list="hot").json()
        return {card_in(page)["variant"] for page in pages}

    assert names() == {"plain"}
    site.http.post(f"{PATH}/winner", json={"name": "bold"})
    site.settle()
    assert names() == {"bold"}


def test_the_widget_shows_a_variant_and_its_reports_count(site, newsroom):
    visitor = Visitor(public_key(site)).consent()
    newsroom.start()
    newsroom.set_shares(0, 1)
    card = card_in(visitor.picks())
    assert shown(card) == tuple(VARIANTS[1].values())

    visitor.report({"type": "impression", "ticket": card["ticket"]})
    visitor.report({"type": "read", "article_id": "bridge", "dwell_seconds": 40})
    assert newsroom.figures("lasting_reads") == [0, 1]


def test_the_app_keeps_to_a_new_readers_first_variant_and_counts_their_read(newsroom):
    newsroom.start()
    newsroom.set_shares(0, 1)
    reader = Reader()
    link = reader.open("/").link(BOLD)
    newsroom.set_shares(1, 0)

    assert BOLD in reader.open("/search?q=bridge").titles()
    assert reader.open(link).texts("h1") == [OWN]
    assert newsroom.figures("reads") == [0, 1]


def test_a_merged_reader_keeps_their_variant(site, newsroom):
    newsroom.start()
    newsroom.set_shares(0, 1)
    site.page("guest")
    newsroom.result()
    newsroom.set_shares(1, 0)
    site.http.post("/readers/ann/merge", json={"from": "guest"}).raise_for_status()
    assert card_in(site.page("ann"))["variant"] == "bold"
    assert newsroom.figures("showings") == [0, 1]


def test_pages_have_variants_while_redis_is_down(site, newsroom, redis_down):
    newsroom.start()
    before = [newsroom.card(f"r{n}")["variant"] for n in range(6)]
    with redis_down():
        assert [newsroom.card(f"r{n}")["variant"] for n in range(6)] == before


def test_a_reader_gets_their_variant_back_once_redis_has_lost_it(site, newsroom):
    newsroom.start()
    newsroom.set_shares(0, 1)
    for reader in ("ann", "bob"):
        site.page(reader)
    newsroom.result()
    newsroom.set_shares(1, 0)
    redis.forget_all()
    site.page("bob", peek=1)  # before the loss is noticed
    newsroom.result()
    assert [newsroom.card(id)["variant"] for id in ("ann", "bob", "cy")] == [
        "bold",
        "bold",
        "plain",
    ]


def test_variants_need_no_sql_and_redis_only_for_an_article_on_test(
    site, newsroom, django_assert_num_queries
):
    newsroom.start()
    site.page("ann", exclude="bridge")
    assert not list(redis.client().scan_iter(redis.key("*", "headlines:*")))
    number = articles.get("bridge")["number"]
    with django_assert_num_queries(0):
        assert site.state.site_cache.cards_for("ann", [number])[number].headline


def test_exported_exposures_name_the_variant(site, newsroom, tmp_path):
    newsroom.start()
    name = card_in(site.page("ann"))["variant"]
    site.run("export", "exposures", "--out", tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert {row["article_id"]: row["variant"] for row in rows} == {"bridge": name, "ferry": ""}


def public_key(site):
    return site.run("key", "create", "paper", "--role", "public", "--origin", ORIGIN).split()[-1]
