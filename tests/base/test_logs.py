import json
import logging
import subprocess
import sys

import pytest

from newsrec.accounts import keys
from newsrec.base import logs
from newsrec.base.config import Config
from newsrec.base.home import Home
from newsrec.base.redaction import Redactor
from newsrec.notifications.push import messages
from newsrec.scheduling.job import Job
from tests.support.processes import Installation

CONFIG = Config(
    public_url="https://news.example",
    database_url="postgresql://news:p%40ss%2Fw0rd@db/news",
    redis_url="unix:///run/redis.sock?password=hunter2",
    secret_key="signs-the-cookies",
)
TOKEN = "0123456789abcdef" * 2


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Can't reach smtp+tls://me:s3c/r@t@mail:587.", "Can't reach smtp+tls://***@mail:587."),
        ("bad password 'p@ss/w0rd'", "bad password '***'"),
        ("AUTH hunter2 failed", "AUTH *** failed"),
        ("key signs-the-cookies", "key ***"),
        ("host=db password=other dbname=news", "host=db password=*** dbname=news"),
        (f"Authorization: Bearer {TOKEN}", "Authorization: Bearer ***"),
        ("newsrec_session_8000=abc; csrftoken=def", "newsrec_session_8000=***; csrftoken=***"),
        ("Server Error: /recs/reset/7/cx1-9f3a", "Server Error: /recs/reset/7/***"),
        (f"Not Found: /reader-feeds/{TOKEN}/rss", "Not Found: /reader-feeds/***/rss"),
        (f"/highlights/{TOKEN}/leave", "/highlights/***/leave"),
        ("POST https://push.example/send/abc?x=1 failed", "POST https://push.example/*** failed"),
        ("See https://news.example/desk/", "See https://news.example/desk/"),
    ],
)
def test_secrets_are_taken_out_and_the_rest_stays(text, left):
    assert Redactor(CONFIG)(text) == left


def test_the_secret_that_a_home_made_for_itself_is_taken_out(tmp_path):
    secret = Home(tmp_path).secret_key()
    assert Redactor(Config(home=tmp_path))(f"signed by {secret}.") == "signed by ***."


def test_keys_and_webhooks_secrets_are_known_by_their_shape(db):
    made = [keys.create("cms", "server"), messages.new_secret()]
    assert [Redactor(CONFIG)(each) for each in made] == ["nr_***", "whsec_***"]


def test_quoted_text_cannot_pass_for_a_record(configure):
    configure(log_format="text")
    record = logging.makeLogRecord({"msg": "No article %s", "args": ("a\nERROR forged",)})
    with logs.about(request_id="r1"):
        first, second = logs.Formatter().format(record).splitlines()
    assert first.endswith("No article a")
    assert second == "    ERROR forged request_id=r1"


def test_a_jobs_records_name_its_run(site, configure, caplog):
    configure(log_format="json")
    caplog.handler.setFormatter(logs.Formatter())
    try:
        run = Job("groups", lambda time: str(1 / 0)).run()
    finally:
        caplog.handler.setFormatter(None)
    record = json.loads(caplog.text)
    assert (record["job"], record["run_id"]) == ("groups", run.pk)
    assert "ZeroDivisionError" in record["exception"]


@pytest.mark.slow
def test_warnings_and_uncaught_errors_are_records_too(tmp_path):
    script = """if True:
        import django, threading, warnings
        django.setup()
        def fail(): raise ValueError(django.conf.settings.EMAIL_HOST_PASSWORD)
        warnings.warn("careful")
        thread = threading.Thread(target=fail); thread.start(); thread.join()
        fail()
    """
    home = Installation(tmp_path, mail_url="smtp://me:hunter2@mail.example")
    environment = home.environment | {"DJANGO_SETTINGS_MODULE": "newsrec.settings"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    records = [json.loads(line) for line in done.stderr.splitlines()]
    assert [each["level"] for each in records] == ["warning", "error", "critical"]
    assert all(each["exception"].endswith("ValueError: ***") for each in records[1:])
