"""Puts the tests in order, and shares them out among xdist's workers."""

import pytest
from xdist.remote import Producer
from xdist.scheduler import LoadScopeScheduling

_FIRST_FOLDERS = (
    # Its first site compiles the engine. One worker takes it all, so its sites run one at a time.
    "system",
    # These seldom rank a page, so the other workers don't compile the engine meanwhile.
    *("files", "sources", "offline", "text", "base", "mail", "storage", "fetcher"),
    # These compile the jobs' kernels, before a running site needs them.
    *("related", "who_to_follow", "training"),
)
# These sites need few kernels but the engine's, so they go before the rest of their folder.
_FIRST_FILES = ("tests/system/faults/test_stores_down.py", "tests/system/test_up.py")
# It is the largest, and its files are shared out singly, so that the workers end together.
_LAST_FOLDER = "web"


class _ByFolder(LoadScopeScheduling):
    """Gives a folder to one worker, since its files share kernels that each would compile."""

    def _split_scope(self, nodeid: str) -> str:
        return _file(nodeid) if _folder(nodeid) == _LAST_FOLDER else _folder(nodeid)


def pytest_xdist_make_scheduler(config: pytest.Config, log: Producer) -> LoadScopeScheduling:
    return _ByFolder(config, log)


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Keeps each file and each class together, since its tests may share a running site."""
    long_files = {item.path for item in items if _starts_programs(item)}

    def place(item: pytest.Item) -> tuple[object, ...]:
        folder = _folder(item.nodeid)
        is_last = folder == _LAST_FOLDER
        return (
            _rank(folder, _FIRST_FOLDERS),
            is_last,
            is_last and item.path not in long_files,
            _rank(_file(item.nodeid), _FIRST_FILES),
            item.path,
            item.cls.__name__ if item.cls else "",
            # A class keeps its order, since its last test may end the servers that they share.
            "transactional_db" in item.fixturenames and item.cls is None,
        )

    items.sort(key=place)


def _rank(name: str, first: tuple[str, ...]) -> int:
    return first.index(name) if name in first else len(first)


def _starts_programs(item: pytest.Item) -> bool:
    return any(item.get_closest_marker(name) for name in ("boots", "browser"))


def _file(nodeid: str) -> str:
    return nodeid.partition("::")[0]


def _folder(nodeid: str) -> str:
    """Returns the name of the folder of `tests/` that has the test, or else of its file."""
    return _file(nodeid).removeprefix("tests/").partition("/")[0]
