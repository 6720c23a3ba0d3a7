import pytest

from tests.headlines.newsroom import Newsroom


@pytest.fixture
def newsroom(site):
    return Newsroom(site)
