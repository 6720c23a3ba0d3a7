import io
import re

import numpy as np
import polars as pl
import pytest
from django.core.management import call_command

from benchmarks.world import START, World
from newsrec.base.errors import UserError
from newsrec.base.time import format_time
from newsrec.evaluation import accuracy
from newsrec.evaluation.estimates import ratio
from newsrec.evaluation.predictions import OURS, ROWS, TOP, Prediction
from newsrec.evaluation.verdict import verdict
from newsrec_core.reader import Stage
from newsrec_core.time import HOUR

pytestmark = pytest.mark.slow


@pytest.fixture
def evaluate(tmp_path):
    def run(world, log, **options):
        files = {"articles": tmp_path / "articles.parquet", "events": tmp_path / "events.parquet"}
        world.articles().write_parquet(files["articles"])
        log.write_parquet(files["events"])
        output, out = io.StringIO(), tmp_path / "report.html"
        call_command("evaluate", out=out, stdout=output, **files, **options)
        return output.getvalue(), out.read_text()

    return run


def predictions(ours, theirs):
    """From the clicked article's place on each page; 0 if it isn't there."""
    each = []
    for reader, places in enumerate(zip(ours, theirs, strict=True)):
        places = np.array([places[row != OURS] for row in ROWS])
        pages = (places[:, None] == np.arange(1, TOP + 1)).astype(np.int32)
        each.append(Prediction(reader, 0, Stage.NEW, 1, pages, None, None, None, 1))
    return each


def test_where_tastes_differ_the_report_says_that_personalising_is_worth_it(evaluate):
    world = World.of(taste=20, readers=200, articles=300)
    said, page = evaluate(world, world.log(5000).filter(type="read"), clicks=400)
    assert said.startswith("Personalising is worth it on this site.")
    assert "<h1>Personalising is worth it on this site.</h1>" in page
    for words in ("nDCG", "Read next", "Returning readers", "Coverage", "Latent factors"):
        assert words in page
    assert not re.search(r"<script|src=|https?:|url\(", page)


def test_where_all_read_alike_it_says_no_such_thing(evaluate):
    world = World.of(taste=1, readers=2000)
    said, page = evaluate(world, world.log(2500).filter(type="read"))
    assert not said.startswith("Personalising is worth it")
    assert "No model served" in page
    assert "too few reading times and subscriptions" in page


def test_a_log_with_impressions_is_judged_first_on_the_pages_that_readers_saw(evaluate):
    world = World.of()
    _, page = evaluate(world, world.log(2500))
    assert re.findall("<h2>(.*)</h2>", page)[0] == "Ordering the pages that readers saw"


def test_it_says_what_each_aim_gains_and_what_that_costs_in_clicks(evaluate, configure):
    configure(learn=False)
    world = World.of(articles=30, readers=3000, days=0.2, taste=1, half_life_hours=np.inf)
    is_long = np.arange(31) % 2 == 0
    world.appeal[:], world.dwell[:] = np.where(is_long, 0.3, 0.6), np.where(is_long, 300, 10)
    log = world.log(900)
    sells = pl.col("article_id").cast(pl.Int32) % 3 == 0
    sales = log.filter(sells, type="read").with_columns(
        pl.col("time") + 1, type=pl.lit("subscribe"), article_id=None
    )
    both = pl.concat([log, sales], how="vertical_relaxed")
    said, page = evaluate(world, both, since=format_time(START + 2 * HOUR))

    def interval(aim, measure):
        found = re.findall(rf"  {aim}:.* {measure} \S+ \((\S+)% to (\S+)%", said)
        return [float(end) for end in found[-1]]

    assert interval("time", "clicks")[1] < 0 < interval("time", "reading time")[0]
    assert interval("subscriptions", "subscriptions")[0] > 0
    assert "Reading time <small>In the top three of the pages seen" in page
    assert "An experiment can." in page


def test_a_site_is_evaluated_on_its_own_log_as_on_its_files(site, evaluate, tmp_path):
    world = World.of()
    _, from_files = evaluate(world, world.log(2000).filter(type="read"))
    for kind in ("articles", "events"):
        site.run("import", kind, tmp_path / f"{kind}.parquet")
    site.run("evaluate", "--out", tmp_path / "own.html")
    assert (tmp_path / "own.html").read_text() == from_files


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "There are 0 reads to test on"),
        (["--events", "events.csv"], "Give both"),
        (["--since", "soon"], "--since soon"),
        (["--clicks", "5"], "from 100 to"),
        (["--out", "events.csv"], "must end in .html"),
        (["--out", "nowhere/report.html"], "Can't write"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(site, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=message):
        site.run("evaluate", *arguments)
    assert not list(tmp_path.iterdir())


def test_the_marks_are_the_textbooks():
    comparison = accuracy.of_next_clicks(predictions(ours=[1, 3, 0], theirs=[2, 0, 0])).overall
    metrics = [estimate.value for estimate in vars(comparison.metrics[OURS]).values()]
    assert metrics == pytest.approx([(1 + 1 / 3) / 3, 2 / 3, (1 + 1 / 2) / 3])
    assert comparison.lift.value == pytest.approx((1 + 1 / 3) / (1 / 2))


@pytest.mark.parametrize(
    ("ours", "theirs", "headline"),
    [
        ([1, 2] * 50, [2, 3] * 50, "Personalising is worth it"),
        ([2, 3] * 50, [1, 2] * 50, "Personalising is not worth it"),
        ([1, 2] * 50 + [1], [2, 1] * 50 + [2], "It is too early"),
        ([1, 2], [0, 0], "It is too early"),
    ],
)
def test_the_verdict_follows_the_interval(ours, theirs, headline):
    comparison = accuracy.of_next_clicks(predictions(ours, theirs)).overall
    assert verdict(comparison).headline.startswith(headline)


def test_an_interval_covers_the_truth_though_each_readers_clicks_are_alike():
    random, covered = np.random.default_rng(0), []
    for _ in range(400):
        readers = np.repeat(np.arange(100), random.geometric(0.2, 100))
        hits = random.random(len(readers)) < random.random(100)[readers]
        estimate = ratio(hits * 1.0, np.ones(len(hits)), readers)
        covered.append(estimate.low < 0.5 < estimate.high)
    assert pl.Series(covered).mean() == pytest.approx(0.95, abs=0.03)
