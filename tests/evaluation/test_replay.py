"""Replay trains as it goes, and never looks ahead."""

import orjson
import polars as pl
import pytest
from django.core.management import call_command

from benchmarks.world import START, World, id_of
from newsrec.training.replay import replayer
from newsrec_core.time import DAY, HOUR

pytestmark = pytest.mark.slow

CUT = START + 2 * DAY + HOUR // 2


@pytest.fixture(scope="module")
def world():
    return World.of()


@pytest.fixture(scope="module")
def log(world):
    return world.log(5500).filter(type="read")


@pytest.fixture(scope="module")
def replay(world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    times = range(CUT - 2 * HOUR, CUT + 2 * HOUR, HOUR // 10)
    usual = [{"query_id": f"{t}", "reader_id": f"r{n}", "time": t} for n, t in enumerate(times)]

    def run(events, queries=usual):
        files = {"articles": world.articles(), "events": events, "queries": pl.DataFrame(queries)}
        for name, rows in files.items():
            rows.write_parquet(folder / f"{name}.parquet")
        paths = {name: folder / f"{name}.parquet" for name in files}
        call_command("replay", out=folder / "out.jsonl", **paths)
        return (folder / "out.jsonl").read_bytes().splitlines()

    return run


@pytest.fixture(scope="module")
def answers(replay, log):
    return replay(log)


def test_a_run_on_two_cores_gives_the_same_bytes_as_one_on_one(replay, log, answers, monkeypatch):
    assert len(log) < replayer.FEWEST_TO_SHARE
    monkeypatch.setattr(replayer, "FEWEST_TO_SHARE", 0)
    assert replay(log) == answers


def test_a_model_is_trained_on_the_way(replay, log, answers, configure):
    configure(learn=False)
    assert sum(a != b for a, b in zip(replay(log), answers, strict=True)) > len(answers) / 2


@pytest.mark.parametrize("fate", ["removed", "changed"])
def test_later_events_change_no_earlier_slate(replay, log, answers, fate):
    earlier, later = log.filter(pl.col("time") < CUT), log.filter(pl.col("time") >= CUT)
    if fate == "changed":
        dislikes = earlier.tail(500).with_columns(
            type=pl.lit("dislike"), time=pl.lit(CUT, pl.Int64)
        )
        earlier = pl.concat([earlier, dislikes, later.with_columns(article_id=pl.lit("unknown"))])
    again, until_the_cut = replay(earlier), len(answers) // 2 + 1
    assert again[:until_the_cut] == answers[:until_the_cut]
    assert again[until_the_cut:] != answers[until_the_cut:]


def test_a_query_with_candidates_gets_exactly_those_even_if_read_or_unknown(replay, log):
    reader, read, time = log.select("reader_id", "article_id", "time").row(0)
    candidates = ["nowhere", read, id_of(3), id_of(120)]
    query = {"query_id": "q", "reader_id": reader, "time": time + 1, "candidates": candidates}
    [line] = replay(log, [query])
    assert sorted(orjson.loads(line)["article_ids"]) == sorted(candidates)
