"""What a command prints, and where, in a process of its own."""

import json

import pytest

from newsrec.base.config import config
from tests.support.processes import Installation

pytestmark = pytest.mark.boots


@pytest.fixture
def ascii_only(site):
    """The test run's own home, whose stores are running already."""
    installation = Installation(config().home)
    installation.environment |= {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    return installation


def test_an_import_prints_counts_names_bad_rows_and_fails_in_an_ascii_locale(ascii_only, tmp_path):
    path = tmp_path / "事件.csv"
    path.write_text("reader_id,article_id,type\n读者,a,read\n读者,a,点击\n", encoding="utf-8")
    done = ascii_only.run("import", "events", path, "--json", check=False)
    assert json.loads(done.stdout) == {"added": 1, "updated": 0, "unchanged": 0, "rejected": 1}
    assert done.returncode == 1
    assert "line 3: type" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_result_that_names_a_file_is_printed_in_an_ascii_locale(ascii_only, tmp_path):
    ascii_only.call("admin", "reset-password")  # which sets the home up
    done = ascii_only.run("export", "articles", "--out", tmp_path / "新闻.csv")
    assert done.stdout.startswith("0 articles written to")
