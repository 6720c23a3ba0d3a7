"""The rule through Google's own client, against a stand-in server."""

import base64
import json
import threading
from datetime import UTC, datetime, timedelta

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from polars.testing import assert_frame_equal

from newsrec.base.errors import UserError
from newsrec.base.offline_settings import OfflineSettings
from newsrec.offline.sql_rule.scratch_database import scratch_database
from tests.offline.sql_rule.bigquery_server import Server
from tests.offline.sql_rule.test_rule import RULE, world


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """With a key of its own, so that the client looks for none elsewhere."""
    with Server() as server:
        key = rsa.generate_private_key(65537, 2048).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        account = {
            "type": "service_account",
            "project_id": "paper",
            "client_email": "rule@paper.example",
            "private_key": key.decode(),
            "token_uri": f"{server.url}/token",
        }
        (tmp_path / "key.json").write_text(json.dumps(account))
        monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "key.json"))
        monkeypatch.setenv("BIGQUERY_EMULATOR_HOST", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def picks(url="bigquery://paper/scratch", seconds=60):
    with scratch_database(OfflineSettings(rule_database_url=url, rule_seconds=seconds)) as database:
        return database.run(RULE, *world(1), 5)


@pytest.mark.slow
def test_it_gives_what_duckdb_does_and_leaves_no_table(server):
    found = picks()
    assert len(found)
    assert_frame_equal(found, picks(""))
    assert server.tables() == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("token", "Can't make the rule's tables: .*Key revoked"),
        ("create", "Can't make the rule's tables: .*not for you"),
        ("upload", "Can't make the rule's tables: .*not for you"),
        ("load", "Can't make the rule's tables: .*not for you"),
        ("queue", "didn't load a table within 2 s"),
        ("with", r"rule\.sql failed: .*not for you"),
    ],
)
def test_a_failure_at_any_step_is_explained_and_leaves_no_table(server, fault, words):
    server.faults = {fault}
    with pytest.raises(UserError, match=words):
        picks(seconds=2 if fault == "queue" else 60)
    assert server.tables() == []


@pytest.mark.slow
def test_tables_that_are_not_dropped_expire_and_hide_no_cause(server):
    server.faults = {"drop"}
    assert len(picks())
    server.faults = {"drop", "with"}
    with pytest.raises(UserError, match=r"rule\.sql failed"):
        picks()

    lives = [
        datetime.fromisoformat(server.expiries[t]) - datetime.now(UTC) for t in server.tables()
    ]
    assert [timedelta(hours=1) < life < timedelta(hours=2) for life in lives] == [True] * 8


def test_a_key_or_a_dataset_that_is_missing_is_named(monkeypatch, tmp_path):
    with pytest.raises(UserError, match="must name a dataset"):
        picks("bigquery://paper")
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "lost.json"))
    with pytest.raises(UserError, match=r"Can't open .*lost\.json was not found"):
        picks()
    with pytest.raises(UserError, match=r"Can't open .*No such file.*gone\.json"):
        picks(f"bigquery://paper/scratch?credentials_path={tmp_path}/gone.json")


def test_a_key_in_the_url_is_not_shown():
    key = base64.b64encode(b'{"private_key": "top secret!!"}').decode()
    with pytest.raises(UserError, match="not in the expected format") as refusal:
        picks(f"bigquery://paper/scratch?credentials_base64={key}")
    assert key[:20] not in str(refusal.value)
