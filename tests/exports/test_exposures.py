"""The export of exposures."""

import json

import polars as pl

from newsrec.exports import exposures
from tests.experiments.running import start
from tests.pages.home_page import RAIL, TOP, HomePage


def test_there_is_a_row_for_each_article_served(site, tmp_path, monkeypatch):
    monkeypatch.setattr(exposures, "PAGES_AT_ONCE", 2)
    site.stock(9)
    start(site)
    page = HomePage(site, "007", TOP, RAIL | {"name": "none", "category": "none"}, RAIL)
    site.page("bob", category="none")
    feed = site.page("bob", "hot", limit=1, device="phone")
    said = site.run("export", "exposures", "--out", tmp_path / "out.parquet")
    rows = pl.read_parquet(tmp_path / "out.parquet").sort("reader_id", maintain_order=True)
    assert said.startswith("6 rows written")
    assert rows["article_id"].to_list() == [*page.ids["top"], *page.ids["rail"], "a000"]
    assert rows["request_id"].to_list() == [page.request_id] * 5 + [feed["request_id"]]
    places = rows.select("reader_id", "list", "module", "surface", "position", "position_in_list")
    assert places.rows()[2:] == [
        ("007", "recommended", "top", None, 3, 3),
        ("007", "latest", "rail", "side", 4, 1),
        ("007", "latest", "rail", "side", 5, 2),
        ("bob", "hot", None, None, 1, 1),
    ]
    last = rows.row(-1, named=True)
    assert (last["source"], last["chance"], last["device"]) == ("newest", 1, "phone")
    assert json.loads(last["arms"]) == feed["experiments"]


def test_an_empty_log_gives_a_header_and_a_formula_stays_text(site, tmp_path):
    path = tmp_path / "out.csv"
    site.run("export", "exposures", "--out", path)
    assert pl.read_csv(path).columns == [column.name for column in exposures.EXPOSURES.columns]
    site.stock(1, "=a")
    HomePage(site, "@ann", TOP | {"name": "=1+1", "surface": "+x"})
    site.run("export", "exposures", "--out", path)
    row = pl.read_csv(path).select("reader_id", "module", "surface", "article_id").row(0)
    assert row == ("'@ann", "'=1+1", "'+x", "'=a000")
