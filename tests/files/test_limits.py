"""A file past a limit is refused, or only its row is, by a process with a cap on its memory."""

import pytest

from tests.files.capped_reading import read_capped
from tests.files.oversized import LIMITS


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, files = tmp_path_factory.mktemp("oversized"), []
    for number, limit in enumerate(LIMITS.values()):
        limit.write(path := folder / f"{number}{limit.suffix}", limit.past)
        files.append((limit.reader, path))
    yield dict(zip(LIMITS, read_capped(folder, *files), strict=True))
    for _, path in files:
        path.unlink()


@pytest.mark.slow
@pytest.mark.parametrize("name", LIMITS)
def test_what_is_past_a_limit_is_named_and_not_kept(results, name):
    assert LIMITS[name].says in results[name]["said"]
    assert results[name]["kept"] == LIMITS[name].kept
