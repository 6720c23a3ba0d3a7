import pytest


@pytest.fixture
def backups(site, tmp_path):
    from tests.ops.backup.restoring import Backups  # only once Django is set up

    return Backups(tmp_path)
