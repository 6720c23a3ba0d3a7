import polars as pl
import pytest

from newsrec.base.errors import UserError
from newsrec.storage import exposure_queue
from newsrec.storage.log import exposures
from tests.web.app.readers import Reader


@pytest.fixture
def export(site, tmp_path):
    for topic in ("food", "sport"):
        for number in range(4):
            id = f"{topic}{number}"
            site.publish(id, title=f"={id}", category=topic, url=f"https://paper.example/{id}")
    site.profile("007", email="ann@example.com", segment="leads")
    site.send(("007", "food0", "read"), ("007", "food0", "like"), ("bob", "sport0", "read"))
    site.send(("bob", "sport0", "like"), ("cat", "sport1", "read"))
    site.http.put("/readers/cat/opt-out").raise_for_status()
    site.settle()

    def run(*options, suffix="parquet"):
        path = tmp_path / f"out.{suffix}"
        site.run("export", "recommendations", "--out", path, *options)
        return pl.read_parquet(path) if suffix == "parquet" else path.read_text("utf-8-sig")

    return run


def test_the_pipeline_gives_each_readers_next_page_and_records_nothing(site, export, configure):
    configure(fresh_share=0)
    lists = export("--by", "pipeline", "--top", 7)
    assert lists.columns == ["reader_id", "article_ids", "scores"]
    assert lists["reader_id"].to_list() == ["007", "bob"]
    assert lists["article_ids"][0].to_list() == site.ids("007", peek=True, limit=7)
    assert lists["scores"].list.len().to_list() == [7, 7]
    exposure_queue.drain()
    assert exposures.after(0, 1) == []


def test_a_reader_who_turned_profiling_off_in_the_app_is_left_out(site, export, settings):
    settings.WHITENOISE_AUTOREFRESH = True
    reader = Reader()
    reader.read("food1")
    id = reader.id
    assert id in export()["reader_id"]
    reader.choose("off")
    assert id not in export()["reader_id"]


def test_the_long_form_has_what_a_crm_shows_and_no_formula(export):
    rows = export("--form", "long", "--top", 2, "--segment", "Leads")
    assert rows.select("reader_id", "email", "rank").rows() == [
        ("007", "ann@example.com", rank) for rank in (1, 2)
    ]
    assert rows["url"].to_list() == [f"https://paper.example/{id}" for id in rows["article_id"]]
    assert ",=" not in export("--form", "long", suffix="csv")


def test_the_form_for_analytics_has_a_property_for_each_pick(export):
    with pytest.raises(UserError, match="--stream-id"):
        export("--form", "analytics")
    text = export("--form", "analytics", "--top", 2, "--stream-id", 42, suffix="csv")
    header, first, _ = text.splitlines()
    assert header == "client_id,stream_id,newsrec_pick_1,newsrec_pick_2"
    assert first.split(",") == ["007", "42", *export("--top", 2)["article_ids"][0]]


def test_audiences_go_by_the_top_category(export):
    rows = export("--form", "audiences", "--top", 3)
    assert rows.select("audience", "reader_id").rows() == [("food", "007"), ("sport", "bob")]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "json", "parquet", "xlsx"])
def test_each_format_is_written_even_for_nobody(site, tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    for by in ("pipeline", "rules"):
        said = site.run("export", "recommendations", "--by", by, "--out", path)
        assert said.startswith("0 rows written")
