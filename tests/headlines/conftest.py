import pytest


@pytest.fixture
def newsroom(site):
    from tests.headlines.newsroom import Newsroom  # only once Django is set up

    return Newsroom(site)
