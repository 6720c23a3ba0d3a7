from collections.abc import Iterator
from dataclasses import dataclass
from datetime import time
from pathlib import Path
from typing import Annotated, Any

import pytest

from newsrec.base import addresses
from newsrec.base.config import Config, config, override, policy
from newsrec.base.errors import UserError
from newsrec.base.variables import read_settings
from newsrec.ops.runtime import reference
from newsrec_core.setting import Setting


@dataclass(frozen=True)
class Sample:
    weight: Annotated[float, Setting("A weight.", low=0)] = 0.5
    ages: Annotated[tuple[int, ...], Setting("Ages.", low=1, high=150)] = (23,)
    eager: Annotated[bool, Setting("A switch.")] = False


@pytest.fixture
def settings_file(tmp_path: Path) -> Iterator[Path]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEWSREC_HOME", str(tmp_path))
        override({})
        yield tmp_path / "newsrec.env"
    override({})


def test_each_kind_of_setting_is_read_from_text() -> None:
    texts = {"NEWSREC_WEIGHT": "2", "NEWSREC_AGES": "18, 65", "NEWSREC_EAGER": "Yes"}
    assert read_settings(Sample, texts) == Sample(weight=2.0, ages=(18, 65), eager=True)


def test_empty_text_empties_a_list_and_leaves_other_defaults() -> None:
    assert read_settings(Sample, {"NEWSREC_WEIGHT": "", "NEWSREC_AGES": ""}) == Sample(ages=())


@pytest.mark.parametrize(
    ("settings", "name", "text"),
    [
        (Sample, "WEIGHT", "-1"),
        (Sample, "WEIGHT", "nan"),
        (Sample, "AGES", "18,200"),
        (Sample, "EAGER", "maybe"),
        (Config, "PORT", "http"),
        (Config, "NIGHTLY_AT", "25:00"),
        (Config, "TIME_ZONE", "Europe"),
        (Config, "TIME_ZONE", "Mars/Olympus"),
        (Config, "REDIS_URL", "localhost:6379"),
        (Config, "DATABASE_URL", "mysql://localhost/news"),
        (Config, "DATABASE_URL", "postgresql://localhost:port/news"),
        (Config, "PUBLIC_URL", "example.com"),
        (Config, "REDIS_PREFIX", "{site}"),
        (Config, "PATH_PREFIX", "/api"),
        (Config, "TRUSTED_PROXIES", "127.0.0.1,proxy"),
    ],
)
def test_a_bad_value_is_refused_by_name(settings: type, name: str, text: str) -> None:
    with pytest.raises(UserError, match=f"^NEWSREC_{name} must be"):
        read_settings(settings, {f"NEWSREC_{name}": text})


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
    page = Path(__file__).parents[2] / "docs" / "settings.md"
    assert page.read_text() == reference.page(), "run `make docs`"
