import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
import redis
from django.conf import settings
from django.contrib.auth.hashers import check_password
from django.core.management import call_command

from newsrec import __version__
from newsrec.base.child import python
from newsrec.base.errors import UserError
from newsrec.management.base import Command
from tests.support.processes import Installation, free_port


@pytest.mark.boots
def test_help_lists_the_commands_and_makes_no_home(tmp_path: Path) -> None:
    site = Installation(tmp_path / "home")
    listing = site.run().stdout
    assert "Run the site" in listing
    assert "makemigrations" not in listing
    assert site.call("--version").stdout == f"newsrec {__version__}\n"
    assert not site.home.exists()


def test_djangos_checks_pass() -> None:
    call_command("check", fail_level="WARNING")


@pytest.mark.boots
def test_a_bad_setting_is_one_line(tmp_path: Path) -> None:
    done = Installation(tmp_path).call("up", "--workers", "none", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == (
        "newsrec: NEWSREC_WORKERS must be a whole number from 1 to 256, not 'none'.\n"
    )


@pytest.mark.boots
def test_a_taken_port_is_reported_before_anything_starts(tmp_path: Path) -> None:
    site = Installation(tmp_path / "home")
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as other:
        done = site.call("up", "--port", other.getsockname()[1], check=False)
    assert done.returncode == 1
    assert done.stderr.endswith("choose another with --port.\n")
    assert not site.home.exists()


@pytest.mark.parametrize(
    ("setting", "scheme"),
    [("redis_url", "redis"), ("mongo_url", "mongodb"), ("database_url", "postgresql")],
)
@pytest.mark.boots
def test_an_unreachable_store_is_named_without_its_password(
    tmp_path: Path, setting: str, scheme: str
) -> None:
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"{scheme}://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/0"
        done = Installation(tmp_path, **{setting: url}).call(
            "up", "--port", free_port(), check=False
        )
    (message,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert f"correct NEWSREC_{setting.upper()}" in message
    assert "hunter2" not in message
    assert not (tmp_path / "mongodb").exists()


def test_a_store_lost_midway_is_the_users_error(tmp_path: Path) -> None:
    class Ping(Command):
        def handle(self, *args: object, **options: object) -> None:
            redis.Redis.from_url(f"unix://{tmp_path}/gone.sock").ping()

    with pytest.raises(UserError, match=r"^Redis failed"):
        call_command(Ping())


@pytest.mark.boots
def test_commands_racing_in_a_new_home_make_it_once_and_keep_it_private(tmp_path: Path) -> None:
    site = Installation(tmp_path / "a long name, 100% awkward" / ("x" * 100))
    command = python("newsrec", "admin", "reset-password")
    racing = [
        subprocess.Popen(command, env=site.environment, stdout=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    passwords = [each.communicate()[0].strip() for each in racing]

    assert [each.returncode for each in racing] == [0, 0]
    with closing(sqlite3.connect(site.home / "django.sqlite3")) as database:
        ((stored,),) = database.execute("SELECT password FROM auth_user")
    assert sum(check_password(password, stored) for password in passwords) == 1
    assert site.home.stat().st_mode & 0o777 == 0o700
    assert (site.home / "secret_key").stat().st_mode & 0o777 == 0o600


@pytest.mark.usefixtures("stores")
def test_urls_replace_the_embedded_stores(tmp_path: Path, postgres_url: str) -> None:
    site = Installation(
        tmp_path,
        database_url=postgres_url,
        mongo_url=f"{settings.MONGO_URL}/by_url",
        redis_url=settings.REDIS_URL,
        redis_prefix="by-url",
    )
    password = site.call("admin", "reset-password").stdout.strip()

    with psycopg.connect(postgres_url) as database:
        ((stored,),) = database.execute("SELECT password FROM auth_user")
    assert check_password(password, stored)
    assert not (tmp_path / "redis").exists()
    assert not (tmp_path / "mongodb").exists()


def test_the_demo_keeps_away_from_the_sites_data(tmp_path: Path) -> None:
    site = Installation(tmp_path, redis_url="redis://cache.example")
    (tmp_path / "newsrec.env").write_text("NEWSREC_MONGO_URL=mongodb://db.example\n")
    script = (
        "from newsrec.base.config import config, enter_demo; enter_demo(); c = config();"
        "print(c.home, c.demo, c.redis_url + c.mongo_url)"
    )
    said = subprocess.check_output([sys.executable, "-c", script], env=site.environment, text=True)
    assert said.split() == [str(tmp_path / "demo"), "True"]
