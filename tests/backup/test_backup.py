"""`format-1.backup` is a tiny made-up site on SQLite. Never make it again: it stands for users'."""

import zipfile
from pathlib import Path

import pytest

from newsrec.backup.archive import MANIFEST, reading
from newsrec.errors import UserError
from tests.backup.contents import rows_in
from tests.processes import Installation

FORMAT_1 = Path(__file__).with_name("format-1.backup")


def test_the_first_format_comes_back_whole_on_postgresql(tmp_path, postgres_url):
    site = Installation(tmp_path / "home", database_url=postgres_url)
    site.run("restore", FORMAT_1)
    site.run("backup", again := tmp_path / "again.backup")
    before, after = rows_in(FORMAT_1), rows_in(again)
    assert sum(map(bool, before.values())) > 20
    for table, rows in before.items():
        kept = zip(after[table], rows, strict=True)
        assert [{name: new[name] for name in old} for new, old in kept] == rows, table
    with reading(FORMAT_1) as old, reading(again) as new:
        assert new.manifest["secret_key"] == old.manifest["secret_key"]
        assert new.manifest["log"]["serials"].items() >= old.manifest["log"]["serials"].items()
    assert again.stat().st_mode & 0o077 == 0


def test_a_home_with_data_is_left_alone(site):
    from newsrec.actions.backups import restore

    site.stock(1)
    with pytest.raises(UserError, match="already has data"), reading(FORMAT_1) as archive:
        restore(archive)
    assert site.ids("ann") == ["a000"]


def test_a_damaged_file_is_refused(tmp_path):
    whole, path = FORMAT_1.read_bytes(), tmp_path / "damaged"
    with zipfile.ZipFile(FORMAT_1) as file:
        middles = [
            each.header_offset + 50 + len(each.filename) + each.compress_size // 2
            for each in file.infolist()
            if each.compress_size > 100
        ]
        with zipfile.ZipFile(path, "w") as partial:
            partial.writestr(MANIFEST, file.read(MANIFEST))
    flipped = (whole[:at] + bytes([whole[at] ^ 255]) + whole[at + 1 :] for at in middles)
    for content in (path.read_bytes(), b"", whole[: len(whole) // 2], *flipped):
        path.write_bytes(content)
        with pytest.raises(UserError, match="is damaged"), reading(path):
            pass
