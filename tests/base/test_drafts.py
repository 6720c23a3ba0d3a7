"""A file that is being written replaces nothing until it is whole, and leaves nothing behind."""

import subprocess
import sys

import pytest

from newsrec.base import drafts
from newsrec.base.errors import UserError
from tests.ops.backup.test_backup import FORMAT_1

WRITER = """
import pathlib, sys
from newsrec.base import drafts
with drafts.replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    print(flush=True)
    sys.stdin.read()
"""


def kill_a_writer_of(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, path], **pipes) as writer:
        writer.stdout.readline()
        writer.kill()


@pytest.mark.parametrize("command", ["backup {}/b", "export articles --out {}/a.parquet"])
def test_what_a_killed_writer_left_goes_with_the_next_file_in_its_folder(site, tmp_path, command):
    (target := tmp_path / "monday").write_text("good")
    kill_a_writer_of(target)
    assert len(list(tmp_path.glob(".*"))) == 1
    site.run(*command.format(tmp_path).split())
    assert (list(tmp_path.glob(".*")), target.read_text()) == ([], "good")


def test_writers_at_the_same_time_leave_each_others_drafts_alone(tmp_path):
    path = tmp_path / "file"
    with drafts.replacing(path) as slow:
        slow.write_text("slow")
        with drafts.replacing(path) as quick:
            quick.write_text("quick")
        assert path.read_text() == "quick"
    assert (path.read_text(), list(tmp_path.iterdir())) == ("slow", [path])


def test_another_sites_backup_is_not_replaced_but_its_own_is(site, tmp_path):
    (theirs := tmp_path / "theirs").write_bytes(FORMAT_1.read_bytes())
    with pytest.raises(UserError, match="a backup of another site"):
        site.run("backup", theirs)
    assert theirs.read_bytes() == FORMAT_1.read_bytes()
    for _ in range(2):
        assert "bytes written" in site.run("backup", tmp_path / "ours")
