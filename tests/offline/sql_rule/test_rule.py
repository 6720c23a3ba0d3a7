"""The rule by itself, on each database."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import sqlglot
from polars.testing import assert_frame_equal
from sqlalchemy import create_engine, inspect
from sqlalchemy.exc import DBAPIError

from benchmarks import rule_world
from newsrec.base.errors import UserError
from newsrec.base.offline_settings import OfflineSettings
from newsrec.offline.sql_rule.dialects import DIALECTS
from newsrec.offline.sql_rule.rule import SHIPPED, SqlRule
from newsrec.offline.sql_rule.scratch_database import ScratchDatabase, scratch_database

RULE = SqlRule.read(SHIPPED)
ENDLESS = """
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n)
    SELECT 'ann' AS reader_id, 1 AS article, COUNT(*) AS score FROM n
"""


@pytest.fixture(params=["duckdb", "sqlite", pytest.param("postgresql", marks=pytest.mark.boots)])
def settings_of_each(request, tmp_path):
    url = f"{request.param}:///{tmp_path / 'rule.db'}"
    if request.param == "postgresql":
        url = request.getfixturevalue("postgres_url")
    return OfflineSettings(rule_database_url=url)


def world(seed):
    random = np.random.default_rng(seed)
    articles, labels, scores = random.integers((1, 1, 1), (60, 5, 8)).tolist()
    draws = {"category": 3, "publisher": 3, "keyword": seed % 3, "seen": 1 + articles // 3}
    stock, other = (rule_world.stock(random, articles, labels, scores) for _ in range(2))
    stock = stock._replace(keywords=pl.concat([stock.keywords, other.keywords]).unique())
    return stock, rule_world.audience(random, 30, articles, labels, **draws)


def run(settings, sql):
    with scratch_database(settings) as database:
        return database.run(SqlRule(Path("mine.sql"), sql), *world(1), 5)


@pytest.mark.slow
def test_each_database_gives_what_the_plain_cross_join_does(settings_of_each):
    rows = 0
    with (
        scratch_database(settings_of_each) as database,
        scratch_database(OfflineSettings()) as reference,
    ):
        for seed in range(12):
            inputs = *world(seed), 1 + seed % 6
            wanted = reference.run(rule_world.CROSS_JOIN, *inputs)
            assert_frame_equal(database.run(RULE, *inputs), wanted)
            rows += len(wanted)
    assert rows > 500


@pytest.mark.slow
def test_a_rule_is_stopped_at_its_time_limit_and_leaves_no_table(settings_of_each):
    with pytest.raises(UserError, match=r"mine\.sql ran for more than 1 s"):
        run(replace(settings_of_each, rule_seconds=1), ENDLESS)
    engine = create_engine(settings_of_each.rule_database_url)
    assert inspect(engine).get_table_names() == []
    engine.dispose()


def test_a_run_that_never_gets_to_drop_its_tables_leaves_none(settings_of_each, monkeypatch):
    monkeypatch.setattr(ScratchDatabase, "_drop_all", lambda database: None)
    assert len(run(settings_of_each, RULE.sql))
    engine = create_engine(settings_of_each.rule_database_url)
    assert inspect(engine).get_table_names() == []
    engine.dispose()


def test_a_load_that_postgresql_refuses_is_explained_and_the_next_run_works(postgres_url):
    stock, audience = world(1)
    broken = stock._replace(articles=stock.articles.with_columns(id=pl.lit("a\0")))
    with scratch_database(OfflineSettings(rule_database_url=postgres_url)) as database:
        with pytest.raises(UserError, match="Can't make the rule's tables: invalid byte"):
            database.run(RULE, broken, audience, 5)
        assert len(database.run(RULE, stock, audience, 5))


def test_a_rule_cannot_write(settings_of_each):
    engine = create_engine(settings_of_each.rule_database_url)
    with engine.begin() as connection:
        connection.exec_driver_sql("CREATE TABLE ours AS SELECT 1 AS n")
    engine.dispose()
    row = "SELECT 'ann' AS reader_id, 1 AS article, 1 AS score"
    for sql in (
        "DELETE FROM ours",
        "WITH gone AS (DELETE FROM ours RETURNING n) " + row,
        f"{row}) picks) a; COMMIT; DELETE FROM ours; SELECT * FROM (SELECT 1 AS nth FROM ({row}",
    ):
        with pytest.raises(UserError, match=r"mine\.sql"):
            run(settings_of_each, sql)
    with engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT n FROM ours").all() == [(1,)]
    engine.dispose()


def test_the_database_itself_refuses_a_rules_write(settings_of_each):
    engine = create_engine(settings_of_each.rule_database_url)
    with engine.connect() as connection:
        guard = DIALECTS[engine.name].guarded(connection, 5)
        with pytest.raises(DBAPIError, match=r"read.?only"), guard:
            connection.exec_driver_sql("CREATE TABLE ours (n INTEGER)")
    engine.dispose()


def test_a_teams_rule_may_have_colons_percents_and_a_last_semicolon(settings_of_each):
    sql = """-- At 09:00, take 100% of :keyword_bonus; it's simple.
        SELECT '0' AS reader_id, article, -article AS SCORE FROM articles
        WHERE id NOT LIKE '%1' AND id <> 'a:b;c';  -- the end
    """
    assert run(settings_of_each, sql)["article"].to_list() == [2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("SELEC 1", "failed: Parser Error"),
        ("SELECT 'ann' AS reader_id, article FROM articles", "failed: .*score"),
        ("SELECT 'ann' AS reader_id, title AS article, 1 AS score FROM articles", "title"),
        ("SELECT 'ann' AS reader_id, 'x' AS article, 1 AS score", "a number as each row's article"),
        (f"SELECT * FROM read_text('{SHIPPED}')", "disabled"),
    ],
)
def test_a_broken_rule_is_told_why(sql, words):
    with pytest.raises(UserError, match=words):
        run(OfflineSettings(), sql)


def test_bigquerys_dialect_parses_the_rule():
    from sqlalchemy_bigquery import BigQueryDialect

    statement = RULE.statement({name: f"t_{name}" for name in ("articles", "seen")})
    bound = statement.bindparams(top=5, keyword_bonus=100.0)
    sql = str(bound.compile(dialect=BigQueryDialect(), compile_kwargs={"literal_binds": True}))
    parsed = sqlglot.parse_one(sql, "bigquery")
    assert parsed.find(sqlglot.exp.Window)
    assert not list(parsed.find_all(sqlglot.exp.Anonymous, sqlglot.exp.Placeholder))
