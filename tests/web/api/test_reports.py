"""Reports by API and on the desk, and their files."""

import io

import polars as pl
import pytest
from python_calamine import CalamineWorkbook

from newsrec.accounts import keys
from newsrec.base import clock
from newsrec.base.time import as_datetime, format_time
from newsrec.web import report_files
from newsrec_core.time import DAY
from tests.reports.asking import event
from tests.web.desk.staff import number_of, words_of

FORMULA = "=Fußball & <Co"


@pytest.fixture
def paper(site, roll_up):
    site.publish("match", title="Late goal", category=FORMULA, editions=["North"])
    site.publish("vote", category="City", editions=["South"])
    site.send(*(event(reader, "match", dwell_seconds=20) for reader in ("ann", "bob", "cy")))
    site.send(event("ann", "vote", ago=DAY), event("di", "match", ago=8 * DAY))
    site.send(event("ann", "vote", "subscribe"), event("ed", None, "subscribe"))
    roll_up()


def figures(answer, *names):
    return [tuple(item[name] for name in ("key", *names)) for item in answer["items"]]


def test_a_report_is_ordered_paged_and_compared(site, paper):
    week = site.get("/reports", by="category")
    assert figures(week, "reads", "subscriptions") == [
        (FORMULA, 3, 0),
        ("City", 1, 1),
        (None, 0, 1),
    ]
    assert (week["total"]["reads"], week["items"][0]["previous"]["reads"]) == (4, 1)
    assert week["previous_period"]["to"] == week["period"]["from"]

    first = site.get("/reports", by="article", order="-subscriptions", limit=2)
    rest = site.get("/reports", by="article", order="-subscriptions", offset=first["next_offset"])
    assert figures(first, "title") == [("vote", "vote"), (None, None)]
    assert (figures(rest, "title"), rest["count"], rest["next_offset"]) == (
        [("match", "Late goal")],
        3,
        None,
    )

    then = clock.now() - 8 * DAY
    for moment in (as_datetime(then).date().isoformat(), format_time(then + 1)):
        assert figures(site.get("/reports", to=moment), "reads") == [(FORMULA, 1)]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("by=tag", "by must be one of"),
        ("order=title", "order must be one of"),
        ("from=2026-02-30", "from "),
        ("from=2001-01-01", "up to 400 days"),
        ("from=2026-02-02&to=2026-02-01", "start before"),
        ("to=9999-12-31", "years"),
        ("offset=-1", "offset must be"),
        ("section=City", "no option"),
    ],
)
def test_a_bad_question_says_what_is_wrong(site, query, cause):
    answer = site.http.get(f"/reports?{query}")
    assert (answer.status_code, cause in answer.json()["detail"]) == (400, True)


def test_a_bound_key_gets_only_its_editions_figures(site, paper):
    bound = {"Authorization": f"Bearer {keys.create('south', 'server', editions=['South'])}"}
    answer = site.http.get("/reports?by=edition", headers=bound).json()
    assert figures(answer, "reads") == [("South", 1)]
    assert (answer["total"]["reads"], answer["total"]["subscriptions"]) == (1, 1)
    assert site.http.get("/reports.csv?edition=north", headers=bound).status_code == 403


def test_the_files_have_every_row_and_keep_text_as_text(site, eve, paper, monkeypatch):
    text = site.http.get("/reports.csv").content
    rows = pl.read_csv(text).select("key", "reads", "previous_reads", "seconds_per_read").rows()
    assert rows == [(f"'{FORMULA}", 3, 1, 20), ("City", 1, 0, None), (None, 0, 0, None)]
    assert eve.get("reports/csv/").content == text
    for answer in (site.http.get("/reports.xlsx"), eve.get("reports/xlsx/")):
        book = CalamineWorkbook.from_filelike(io.BytesIO(answer.content))
        names, first, *_ = book.get_sheet_by_name("report").to_python()
        assert (first[0], first[names.index("reads")]) == (FORMULA, 3)

    monkeypatch.setattr(report_files, "MOST_XLSX_ROWS", 2)
    assert "as CSV" in site.http.get("/reports.xlsx").json()["detail"]


def test_the_desk_leads_from_a_section_to_its_articles(person, paper):
    vic = person("vic", "viewer")
    page = vic.get("reports/")
    assert "Reads from a page or not 4 +300.0% from 1" in words_of(page)
    assert "<Co" not in page.text
    row, link, _ = page.context["rows"][0]
    articles = vic.get(f"reports/{link}")
    assert (row.key, [each.key for each, *_ in articles.context["rows"]]) == (FORMULA, ["match"])
    assert f"/desk/articles/{number_of('match')}/" in articles.text

    refused = vic.get("reports/", first="2001-01-01")
    assert (refused.status_code, "up to 400 days" in words_of(refused)) == (400, True)
    south = person("sue", "viewer", editions=["South"]).get("reports/").context
    assert [total.value for figure, total, _ in south["cards"] if figure.name == "reads"] == ["1"]


@pytest.mark.parametrize(
    "day", ["2025-03-30", "2025-03-31", "2025-10-26", "2025-10-27", "2999-01-01"]
)
def test_the_desk_draws_a_day_when_the_clocks_change_and_one_to_come(eve, settings, day):
    settings.TIME_ZONE = "Europe/Berlin"
    assert "Nothing was served or read" in eve.reads("reports/", first=day, last=day)


def test_a_times_offset_may_come_unescaped(site):
    answer = site.http.get(
        "/reports?from=2026-03-01T10:30+01:00&to=2026-03-01T12:00:00.5+0100"
    ).json()
    assert answer["period"] == {"from": "2026-03-01T09:00:00Z", "to": "2026-03-01T12:00:00Z"}
