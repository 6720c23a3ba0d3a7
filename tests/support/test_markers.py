"""No test that starts a site, a server or a browser gets into `make quick`."""

import pytest

from newsrec.base.config import Config
from newsrec.base.home import Home
from newsrec.ops.runtime import embedded
from tests.support.processes import Installation
from tests.support.servers import Redis


def run_a_command(home):
    Installation(home).run("--version")


def fork_a_command(home):
    Installation(home).call("--version")


def start_embedded_stores(home):
    Home(home).create()
    with embedded.running(Config(home)):
        pass


def start_a_server(home):
    with Redis():
        pass


@pytest.mark.parametrize(
    "start", [run_a_command, fork_a_command, start_embedded_stores, start_a_server]
)
def test_a_test_that_boots_without_the_marker_fails(start, tmp_path):
    with pytest.raises(pytest.fail.Exception, match=r"needs @pytest\.mark\.boots"):
        start(tmp_path)
