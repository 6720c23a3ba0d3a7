import json
from pathlib import Path

import pytest
from django.core.management import call_command

from tests.text.events import report


def related(folder: Path, **files: str) -> dict[str, list[str]]:
    for name, text in files.items():
        (folder / f"{name}.csv").write_text(text)
    options = [f"--{name}={folder / name}.csv" for name in files]
    call_command("related", *options, f"--out={folder / 'out.jsonl'}")
    rows = map(json.loads, (folder / "out.jsonl").read_text().splitlines())
    return {row["id"]: row["article_ids"] for row in rows}


def test_every_article_gets_a_list_but_an_expired_one_is_in_none(tmp_path: Path) -> None:
    articles = (
        "id,title,body,published_at,expires_at\n"
        "007,Old,,1999-01-01,\nundated,,No headline,,\nexpired,Gone,,2020-01-02,2020-01-01\n"
    )
    assert related(tmp_path, articles=articles) == {
        "007": ["undated"],
        "undated": ["007"],
        "expired": ["undated", "007"],
    }


def test_neither_related_nor_replay_offers_a_retracted_article(tmp_path: Path) -> None:
    articles = "id,title,retraction\na,One,\nb,Two,\nwrong,Three,It never happened\n"
    assert related(tmp_path, articles=articles, events="reader_id,article_id,type\n")["a"] == ["b"]
    (tmp_path / "queries.csv").write_text("query_id,reader_id,time\nq,ann,2024-03-30\n")
    files = [f"--{name}={tmp_path / name}.csv" for name in ("articles", "events", "queries")]
    call_command("replay", *files, f"--out={tmp_path / 'out.jsonl'}")
    assert sorted(json.loads((tmp_path / "out.jsonl").read_text())["article_ids"]) == ["a", "b"]


def test_a_draft_is_in_no_list(tmp_path: Path) -> None:
    articles = "id,title,status\na,One,publish\nb,Two,\nc,Three,draft\nd,Four,Entwurf\n"
    assert related(tmp_path, articles=articles) == {"a": ["b"], "b": ["a"]}


def test_readers_relate_placeholders(tmp_path: Path) -> None:
    articles = "id,title\n" + "".join(f"{n},Article {n}\n" for n in range(9))
    reads = "".join(f"r{r},{article},read\n" for r in range(30) for article in (r % 3, 6 + r % 3))
    lists = related(tmp_path, articles=articles, events="reader_id,article_id,type\n" + reads)
    assert [lists[article][0] for article in "012"] == ["6", "7", "8"]


def test_a_file_without_rows_gives_no_lists(tmp_path: Path) -> None:
    assert related(tmp_path, articles="id,title\n") == {}


def test_a_bad_row_is_named_and_the_rest_are_related(
    tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    lists = related(tmp_path, articles="id,title\na,One\n,Two\nc,Three\n")
    assert "line 3" in capsys.readouterr().err
    assert lists == {"a": ["c"], "c": ["a"]}


def test_each_row_has_the_publishers_story_or_its_first_pieces_id(tmp_path: Path) -> None:
    rows = [
        ("later", "flood", 9, ""),
        ("first", "flood", 1, ""),
        ("7", "prize", 2, ""),
        ("given", "theft", 3, "7"),
        ("joins", "theft", 4, ""),
        ("other", "theft", 5, "8"),
        *((f"filler{n}", f"filler{n}x", 1, "") for n in range(10)),
    ]
    articles = "id,body,published_at,story\n" + "".join(
        f"{id},{report(seed, event)},2024-03-0{day},{story}\n"
        for seed, (id, event, day, story) in enumerate(rows)
    )
    related(tmp_path, articles=articles)
    found = [json.loads(row)["story"] for row in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert found[:6] == ["first", "first", "7*", "7", "7", "8"]
