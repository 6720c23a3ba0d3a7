"""pytest may load this before Django is set up, so what needs models is imported late."""

import pytest


@pytest.fixture
def person(site):
    from tests.web.desk.staff import Person

    return Person


@pytest.fixture
def eve(person):
    return person("eve", "editor")


@pytest.fixture
def ada(person):
    return person("ada", "admin")


@pytest.fixture
def roll_up(site):
    """What a minute does."""
    from newsrec.reports.jobs import ROLLUPS

    def run():
        site.settle()
        done = ROLLUPS.run()
        assert done.status == "done", done.outcome

    return run
