"""A mistyped home or URL is refused, where a command would otherwise find an empty site."""

import pytest
from django.conf import settings
from django.core.management import call_command

from newsrec.base.errors import UserError
from tests.support.processes import Installation


@pytest.mark.parametrize("folder_exists", [False, True])
@pytest.mark.parametrize(
    "command",
    [
        *("backup b", "export articles --out a.csv", "evaluate", "coverage", "sql_rule check"),
        *("key list", "key revoke a", "key limit a", "feed list", "feed poll", "feed remove 1"),
        *("model list", "model rollback", "stream", "courier"),
    ],
)
def test_a_command_that_begins_no_site_refuses_a_home_without_one_and_makes_nothing(
    tmp_path, configure, monkeypatch, command, folder_exists
):
    monkeypatch.chdir(tmp_path)
    configure(home=tmp_path if folder_exists else tmp_path / "typo")
    with pytest.raises(UserError, match="There is no site in"):
        call_command(*command.split())
    assert list(tmp_path.iterdir()) == []


def test_a_job_refuses_a_missing_home(tmp_path, configure):
    configure(home=tmp_path / "typo")
    with pytest.raises(UserError, match="There is no site in"):
        call_command("job", "nightly")
    assert not any(tmp_path.iterdir())


@pytest.mark.boots
def test_a_backup_from_a_mistyped_home_fails_and_leaves_the_good_one(tmp_path):
    (good := tmp_path / "nightly.backup").write_bytes(b"good")
    done = Installation(tmp_path / "typo").call("backup", good, check=False)
    assert (done.returncode, good.read_bytes()) == (1, b"good")
    assert "typo: it doesn't exist" in done.stderr
    assert list(tmp_path.iterdir()) == [good]


@pytest.mark.parametrize(
    ("command", "status"), [("sql_rule show", 0), ("check --deploy", 0), ("dumpdata", 1)]
)
@pytest.mark.boots
def test_no_home_is_made_in_passing(tmp_path, command, status):
    done = Installation(tmp_path / "home").call(*command.split(), check=False)
    assert (done.returncode, list(tmp_path.iterdir())) == (status, []), done.stderr


@pytest.mark.usefixtures("stores")
def test_a_site_whose_stores_are_named_by_urls_is_looked_for_there(tmp_path, postgres_url):
    urls = {
        "database_url": postgres_url,
        "mongo_url": f"{settings.MONGO_URL}/existing_site",
        "redis_url": settings.REDIS_URL,
        "redis_prefix": "existing-site",
        "secret_key": "s" * 50,
    }

    def listed(**changes):
        done = Installation(tmp_path / "other", **urls | changes).call("key", "list", check=False)
        return done.stdout + done.stderr

    assert "Correct NEWSREC_DATABASE_URL" in listed()
    Installation(tmp_path / "first", **urls).call("key", "create", "cms")
    assert listed().startswith("cms\t")
    assert "Correct NEWSREC_MONGO_URL" in listed(mongo_url=f"{settings.MONGO_URL}/typo")
    assert "secret_key is missing" in listed(secret_key="")
