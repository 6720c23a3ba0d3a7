"""A capability's tests are found where its source is."""

from pathlib import Path

TESTS = Path(__file__).parent
ROOT = TESTS.parent
WITHOUT_SOURCE = {"support", "system"}


def test_each_folder_of_tests_is_named_as_the_package_that_it_tests():
    folders = {path.parent.relative_to(TESTS) for path in TESTS.glob("*/**/*.py")}
    strays = {
        folder
        for folder in folders
        if folder.parts[0] not in WITHOUT_SOURCE
        and not any((root / folder / "__init__.py").exists() for root in (ROOT, ROOT / "newsrec"))
    }
    assert folders and strays == set()
