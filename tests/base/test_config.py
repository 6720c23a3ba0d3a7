import runpy
from collections.abc import Iterator
from datetime import time
from pathlib import Path
from typing import Any

import pytest

from newsrec.base import addresses
from newsrec.base.config import Config, config, override, policy
from newsrec.base.errors import UserError
from newsrec.base.offline_settings import OfflineSettings
from newsrec.base.variables import parse, variable
from newsrec.ops import settings_reference
from newsrec_core.policy import Policy

ROOT = Path(__file__).parents[2]


@pytest.fixture
def settings_file(tmp_path: Path) -> Iterator[Path]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEWSREC_HOME", str(tmp_path))
        override({})
        yield tmp_path / "newsrec.env"
    override({})


@pytest.mark.parametrize(
    ("settings", "name", "text", "value"),
    [
        (Config, "port", " 9001 ", 9001),
        (Config, "port", "", 8000),
        (Config, "app", "Off", False),
        (Config, "access_log", "Yes", True),
        (Config, "nightly_at", "4", time(4)),
        (Config, "log_format", "json", "json"),
        (Config, "trusted_proxies", "10.0.0.1/8, ::1", ("10.0.0.1/8", "::1")),
        (Config, "mongo_url", "mongodb://a:1,b:2/news", "mongodb://a:1,b:2/news"),
        (Policy, "quiet_until_hour", "06", 6),
        (Policy, "longest_run", "３", 3),
        (Config, "site_name", "Kanal ３", "Kanal ３"),
        (Policy, "fresh_share", ".5", 0.5),
        (Policy, "group_age_boundaries", "18, 65,", (18, 65)),
        (OfflineSettings, "als_pages", "", ()),
    ],
)
def test_each_kind_of_setting_is_read_from_text(
    settings_file, monkeypatch, settings, name, text, value
):
    monkeypatch.setenv(variable(name), text)
    read = {Config: config(), Policy: policy(), OfflineSettings: config().offline}[settings]
    assert getattr(read, name) == value
    if text:  # The desk and experiments read a text alike.
        assert parse(settings, name, text) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("HOT_LIKE_WEIGHT", "-1"),
        ("HOT_LIKE_WEIGHT", "nan"),
        ("HOT_LIKE_WEIGHT", "inf"),
        ("GROUP_AGE_BOUNDARIES", "18,200"),
        ("EXTRA_SOURCES", "als,hot"),
        ("LEARN", "maybe"),
        ("LOG_FORMAT", "xml"),
        ("PORT", "http"),
        ("NIGHTLY_AT", "25:00"),
        ("TIME_ZONE", "Europe"),
        ("TIME_ZONE", "Mars/Olympus"),
        ("REDIS_URL", "localhost:6379"),
        ("DATABASE_URL", "mysql://localhost/news"),
        ("DATABASE_URL", "postgresql://localhost:port/news"),
        ("PUBLIC_URL", "example.com"),
        ("REDIS_PREFIX", "{site}"),
        ("PATH_PREFIX", "/api"),
        ("TRUSTED_PROXIES", "127.0.0.1,proxy"),
    ],
)
def test_a_bad_value_is_refused_by_name(settings_file, monkeypatch, name, text):
    monkeypatch.setenv(f"NEWSREC_{name}", text)
    with pytest.raises(UserError, match=f"^NEWSREC_{name} must be"):
        config()


def test_a_default_keeps_the_version_that_exposures_record(settings_file):
    settings_file.write_text("NEWSREC_HOT_WINDOW_HOURS=")
    assert policy().version == Policy().version


def test_the_environment_beats_the_file(
    settings_file: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    settings_file.write_text(
        "NEWSREC_PORT=9001\nNEWSREC_NIGHTLY_AT=4:30  # late\nNEWSREC_HOT_LIKE_WEIGHT='0.9'\n"
    )
    monkeypatch.setenv("NEWSREC_PORT", "9002")
    assert (config().port, config().nightly_at) == (9002, time(4, 30))
    assert policy().hot_like_weight == 0.9


def test_a_misspelt_name_in_the_file_gets_a_suggestion(settings_file: Path) -> None:
    settings_file.write_text("NEWSREC_TIMEZONE=Europe/Paris\n")
    with pytest.raises(UserError, match="Did you mean NEWSREC_TIME_ZONE"):
        config()


@pytest.mark.parametrize("line", ["NEWSREC_PORT 9001", "NEWSREC_SITE_NAME='Daily"])
def test_a_line_that_cannot_be_read_is_refused_by_its_number(settings_file, line):
    settings_file.write_text(f"# Our site\nNEWSREC_WORKERS=2\n\n{line}\n")
    with pytest.raises(UserError, match=r"^Line 4 of .*newsrec\.env isn't NAME=value"):
        config()


def test_a_secret_in_the_file_is_taken_as_written(settings_file):
    settings_file.write_text("NEWSREC_SECRET_KEY=a${HOME}b#c\n", encoding="utf-8-sig")
    assert config().secret_key == "a${HOME}b#c"


@pytest.mark.parametrize(
    "lines",
    [
        "NEWSREC_MAIL_URL=smtps://me:hunter2@mail.example",
        "NEWSREC_MAIL_URL=smtp://me:hunter2/x@mail.example",
        "NEWSREC_MAIL_URL=\nsmtp://me:hunter2@mail.example?email_use_tls=1",
        "NEWSREC_SECRET_KEY=\nhunter2",
    ],
)
def test_a_refusal_quotes_no_secret(settings_file, lines):
    settings_file.write_text(lines)
    with pytest.raises(UserError) as refusal:
        config()
    assert "hunter2" not in str(refusal.value)


def test_django_gets_every_part_of_a_postgresql_url():
    url = "postgres://n%40x:p%2Fw+0@[::1]:5433/my%20db?sslmode=require&prepare_threshold=0"
    assert addresses.django_database(Config(database_url=url)) == {
        "ENGINE": "newsrec.storage.backends.postgresql",
        "NAME": "my db",
        "USER": "n@x",
        "PASSWORD": "p/w+0",
        "HOST": "::1",
        "PORT": 5433,
        "OPTIONS": {"sslmode": "require", "prepare_threshold": 0},
    }


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://mail", ["mail", 0, "", "", False, False]),
        ("smtp+tls://me%40x:p%40ss@mail:587", ["mail", 587, "me@x", "p@ss", True, False]),
        ("smtp+ssl://mail", ["mail", 0, "", "", False, True]),
        ("smtp://mail?email_use_tls=1", ["mail", 0, "", "", True, False]),
    ],
)
def test_django_gets_every_part_of_a_mail_url(settings_file, url, expected):
    settings_file.write_text(f"NEWSREC_MAIL_URL={url}")
    settings = runpy.run_path(str(ROOT / "newsrec" / "settings.py"))
    names = ("HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "USE_SSL")
    assert [settings[f"EMAIL_{name}"] for name in names] == expected


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ({}, "http://127.0.0.1:8000/"),
        ({"host": "::", "path_prefix": "recs/"}, "http://[::1]:8000/recs/"),
        ({"public_url": "https://news.example/recs"}, "https://news.example/recs/"),
    ],
)
def test_the_address_follows_host_public_url_and_prefix(
    given: dict[str, Any], address: str
) -> None:
    assert Config(**given).address == address


@pytest.mark.parametrize(
    ("database", "log"),
    [
        ("", "sqlite:////srv/news/log.sqlite3"),
        ("sqlite:////var/site.db", "sqlite:////var/site-log.db"),
        ("sqlite:///site.db", "sqlite:////srv/news/site-log.db"),
        ("postgres://me:pw@db/news", "postgresql+psycopg://me:pw@db/news"),
    ],
)
def test_the_log_follows_the_database(database: str, log: str) -> None:
    assert addresses.log_database_url(Config(Path("/srv/news"), database_url=database)) == log


@pytest.mark.parametrize(
    ("redis", "broker"),
    [
        ("redis://cache/2", "redis://cache/2"),
        ("rediss://cache/2", "rediss://cache/2?ssl_cert_reqs=required"),
        ("unix:///run/r.sock?db=2", "redis+socket:///run/r.sock?virtual_host=2"),
    ],
)
def test_the_broker_follows_redis(redis: str, broker: str) -> None:
    assert addresses.broker_url(Config(redis_url=redis)) == broker


def test_the_settings_page_is_current() -> None:
    page = ROOT / "docs" / "settings.md"
    assert page.read_text() == settings_reference.page(), "run `make docs`"
