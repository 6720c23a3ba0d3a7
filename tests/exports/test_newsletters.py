"""Recommendations that are exported for a mail provider."""

import json

import polars as pl
import pytest
import redis

from newsrec.articles.cards import CARD_FIELDS
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.exports import sent
from newsrec.models import StoredRule
from newsrec.models.rollups import SiteHour
from newsrec.offline.jobs import ALS
from newsrec.pages import choices
from newsrec.reports import coverage
from newsrec.rules import visits
from newsrec.rules.preview import preview_of
from newsrec.storage import reader_states
from newsrec.storage.log import exposures, stretches
from newsrec.training.replay import site_dataset
from tests.experiments.running import by_arm, start
from tests.reports.asking import table

BY = ["pipeline", "rules", pytest.param("als", marks=pytest.mark.slow)]


@pytest.fixture
def export(site, tmp_path):
    def run(*options):
        site.run("export", "recommendations", "--out", tmp_path / "out.parquet", *options)
        return pl.read_parquet(tmp_path / "out.parquet")

    return run


def picks_of(reader, rows):
    return rows.filter(reader_id=reader)["article_ids"][0].to_list()


@pytest.fixture
def paper(site):
    """Ann reads Spanish. The crowd, and so each recommender, prefers what is in English."""
    shared = {"category": "City", "publisher": "Post"}
    english = site.stock(12, "en", language="en", score=9, **shared)
    free = site.stock(5, "es", language="es", score=2, **shared)
    paid = site.stock(2, "paid", language="es", score=1, access="paywall", **shared)
    muted = site.stock(3, "muted", language="es", score=5, author="Max", **shared)
    for reader in range(4):
        read = english + muted + free + paid[reader % 2 :]
        site.send(*((f"fan{reader}", article, "read") for article in read[reader:]))
    site.send(("ann", "es000", "read"), ("ann", "es000", "like"))
    choices.choose("ann", {("author", "max"): "off"})
    site.settle()
    return set(free[1:]), set(paid)


@pytest.mark.parametrize("by", BY)
def test_each_recommender_keeps_to_filters_languages_choices_and_what_is_unsent(paper, export, by):
    free, paid = paper
    if by == "als":
        ALS.run()
    assert set(picks_of("ann", export("--by", by, "--top", 9))) == free | paid
    assert set(picks_of("ann", export("--by", by, "--top", 2, "--access", "paywall"))) == paid
    weeks = [picks_of("ann", export("--by", by, "--top", 4, "--record")) for _ in range(3)]
    assert [len(week) for week in weeks] == [4, 2, 0]
    assert {*weeks[0], *weeks[1]} == free | paid


def test_filters_mean_what_they_do_on_a_page(site, export, configure):
    configure(fresh_share=0)
    site.stock(3, "a", category="Food", tags=["recipe"])
    site.stock(3, "b", category="Sport")
    site.stock(3, "old", 50, category="Sport")
    site.stock(2, "ad", category="Food", kind="sponsored")
    site.profile("ann")
    for asked in (
        {"category": "SPORT,food", "max_age_hours": 5, "exclude": "b001"},
        {"not_tag": "Recipe"},
        {"kind": "sponsored"},
    ):
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in asked.items()]
        assert picks_of("ann", export("--top", 10, *flags)) == site.ids("ann", peek=True, **asked)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--kind", "advert"], "--kind must be news, live, evergreen or sponsored"),
        (["--max-age-hours", "soon"], "--max-age-hours must be a number of hours"),
        (["--max-age-hours=1", "--max-age-hours=2"], "--max-age-hours takes only one value"),
        (["--form", "wide", "--fields", "title,body"], "--fields must be among article_id, title"),
        (["--form", "audiences", "--record"], "need --form lists, long or wide"),
        (["--feeds", "--top", 101], "from 1 to 100"),
    ],
)
def test_a_bad_option_is_refused(export, options, said):
    with pytest.raises(UserError, match=said):
        export(*options)


def test_another_kind_of_export_refuses_a_filter(site, tmp_path):
    with pytest.raises(UserError, match="--edition is for recommendations"):
        site.run("export", "articles", "--edition", "north", "--out", tmp_path / "out.csv")


def test_the_long_form_has_each_cards_fields_after_the_released_columns(site, export):
    site.publish("one", author="Bo", summary="Short.", extra={"kicker": "New"})
    site.profile("ann")
    site.settle()
    [row], [card] = export("--form", "long").to_dicts(), site.page("ann")["items"]
    released = "reader_id email segment rank article_id title url category score"
    assert list(row)[:9] == released.split()
    row |= {"id": row["article_id"], "extra": json.loads(row["extra"])}
    assert [row[each.name] for each in CARD_FIELDS] == [card[each.name] for each in CARD_FIELDS]


@pytest.mark.parametrize("by", ["pipeline", "rules"])
def test_the_wide_form_is_ready_for_mail_to_a_reader_with_only_a_profile(site, export, by):
    site.publish("paid", body="The secret.", access="paywall", url="https://paper.example/paid")
    site.publish("free", body="It begins\nso. " * 50, image_url="/free.jpg")
    site.profile("ann", email="ann@example.com")
    [row] = export("--by", by, "--form", "wide", "--top", 3).to_dicts()
    free, paid = (1, 2) if row["article_id_1"] == "free" else (2, 1)
    assert (row["email"], row["picks"], row["title_3"]) == ("ann@example.com", 2, None)
    assert row[f"summary_{free}"].startswith("It begins so. It") and "secret" not in repr(row)
    assert row[f"url_{free}"].startswith("http") and row[f"image_url_{free}"].startswith("http")
    assert (row[f"access_{paid}"], row[f"url_{paid}"]) == ("paywall", "https://paper.example/paid")
    few = export("--form", "wide", "--top", 2, "--fields", "title, url")
    assert few.columns[4:] == ["title_1", "url_1", "title_2", "url_2"]


@pytest.mark.parametrize("redis_forgets", [False, True])
def test_what_was_recorded_is_credited_in_reports_and_changes_no_click_rate(
    site, export, roll_up, redis_forgets
):
    everything = site.stock(6)
    site.send(("ann", "a000", "read"))
    rows = export("--form", "long", "--top", 3, "--record")
    [request_id], mailed = rows["request_id"].unique(), rows["article_id"].to_list()
    if redis_forgets:
        reader_states.delete("ann")
    assert set(site.ids("ann", peek=True)) == set(everything[1:]) - set(mailed)
    read = {"reader_id": "ann", "type": "read"}
    site.send(read | {"article_id": mailed[0], "request_id": request_id, "position": 1})
    site.send(read | {"article_id": mailed[1]})
    roll_up()
    assert table("surface", "served", "clicks") == {"newsletter": (3, 2)}
    assert set(SiteHour.objects.values_list("pages", "served", "clicks")) == {(0, 0, 0)}
    counters = site.state.site_cache.snapshot.counters.by_article
    assert not counters.served.any() and not counters.clicked.any()


def test_newsletters_take_no_pages_place_in_training_previews_or_coverage(
    site, export, monkeypatch
):
    site.stock(6)
    site.profile("bob")
    site.page("ann", limit=2)
    site.settle()
    export("--record")
    monkeypatch.setattr(site_dataset, "MOST_PAGES", 1)
    assert len(site_dataset.dataset_from_log().events.acts) == 2
    assert [page.reader_id for page in visits.latest_pages()] == ["ann"]
    assert stretches.latest_pages(1)["reader_id"].to_list() == ["ann"]  # an experiment's estimate
    assert coverage.record(clock.now()).startswith("Pages showed 2 articles")


def test_a_rule_for_newsletters_is_previewed_on_the_latest_visitors(site):
    site.stock(6)
    site.page("ann", limit=2)
    site.settle()
    cache = site.state.site_cache
    rule = StoredRule(name="x", action="exclude", access="free", surfaces=["newsletter"])
    preview = preview_of(rule.for_engine(), cache.snapshot, cache.policy, clock.now())
    assert len(preview.changed) == 1


def test_a_newsletter_enters_nobody_into_an_experiment(site, export):
    site.stock(3)
    start(site)
    site.profile("ann")
    export("--record")
    assert [arm["readers"] for arm in by_arm(site).values()] == [0, 0]


def test_nothing_is_recorded_unless_the_file_was_written(site, tmp_path, monkeypatch):
    site.stock(3)
    site.profile("ann")
    (folder := tmp_path / "taken.csv").mkdir()  # so it fails at the last step, the rename
    with pytest.raises(UserError, match="Can't write"):
        site.run("export", "recommendations", "--record", "--out", folder)
    assert exposures.last_sequence() == 0

    def fail(_):
        raise redis.ConnectionError

    monkeypatch.setattr(sent, "record", fail)
    with pytest.raises(UserError, match="is whole and can be sent, but not all of it was recorded"):
        site.run("export", "recommendations", "--record", "--out", tmp_path / "out.csv")


def test_the_feeds_in_an_export_have_its_filters(site, export, capsys):
    site.stock(3, "a", category="Food")
    site.stock(3, "b", category="Sport")
    site.profile("ann")
    [row] = export("--feeds", "--top", 2, "--category", "Sport").to_dicts()
    assert "Set NEWSREC_PUBLIC_URL" in capsys.readouterr().err
    items = site.get(row["feed_json_url"].partition("/api/v1")[2].partition("?")[0])["items"]
    assert len(items) == 6
    items = site.http.get(row["feed_json_url"]).json()["items"]
    assert [item["id"][0] for item in items] == ["b", "b"]
    assert row["feed_token"] == site.http.post("/readers/ann/feeds").json()["token"]


@pytest.mark.parametrize("form", ["lists", "long", "wide"])
def test_an_export_for_nobody_has_its_columns(export, form):
    rows = export("--form", form, "--record", "--feeds")
    assert rows.columns[-4:] == ["request_id", "feed_token", "feed_rss_url", "feed_json_url"]
