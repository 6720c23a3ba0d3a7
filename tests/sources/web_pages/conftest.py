import sys

import pytest


@pytest.fixture(autouse=True)
def plain_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "trafilatura", None)
