"""The counts that web processes share. Each process here is a real one, but runs no site."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from prometheus_client.multiprocess import MultiProcessCollector

from newsrec.base.child import environment
from newsrec.base.metrics import EVENTS

PROLOGUE = """
import sys
from pathlib import Path
from newsrec.base.metrics import EVENTS, metrics
folder = Path(sys.argv[1])
"""
ON_A_FULL_DISK = """
from contextlib import suppress
def requests():
    samples = (sample for total in metrics.totals() for sample in total.samples)
    return sum(sample.value for sample in samples if sample.name.endswith("_count"))
def serve(routes=500):
    for route in range(routes):
        metrics.time_request(f"/{route}", "GET", "503", 0.01)
def fill():
    with suppress(OSError), (folder / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))

%s
serve()
print(while_full := requests())
(folder / "filler").unlink()
serve()
print(requests() - while_full)
"""


def command(code, folder):
    return [sys.executable, "-c", PROLOGUE + code, folder]


@contextmanager
def process(folder, *, events):
    """One that has counted so many events, and is killed after the block."""
    code = f"metrics.start(folder); metrics.count(EVENTS, {events}); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command(code, folder), env=environment(), **pipes) as running:
        assert running.stdout.readline()
        try:
            yield
        finally:
            running.kill()


def totals(folder):
    found = MultiProcessCollector(None, folder).collect()
    return {total.name: sum(sample.value for sample in total.samples) for total in found}


@pytest.mark.slow
def test_a_process_carries_on_in_the_files_of_one_that_was_killed(tmp_path):
    with process(tmp_path, events=1):
        with process(tmp_path, events=10):
            files = set(tmp_path.iterdir())
        with process(tmp_path, events=100):
            assert totals(tmp_path)[EVENTS] == 111
    with process(tmp_path, events=1000):
        assert totals(tmp_path)[EVENTS] == 1111
    assert set(tmp_path.iterdir()) == files


def test_a_file_that_a_power_cut_damaged_costs_only_its_own_counts(tmp_path):
    with process(tmp_path, events=1), process(tmp_path, events=10):
        pass
    with (tmp_path / "counter_1.db").open("r+b") as file:
        file.seek(8)
        file.write(bytes(4096))
    with process(tmp_path, events=100):
        assert totals(tmp_path)[EVENTS] == 101


def test_a_process_that_serves_nothing_leaves_no_files(tmp_path):
    code = "metrics.count(EVENTS); metrics.time_request('/', 'GET', '200', 1)"
    told = environment() | {"PROMETHEUS_MULTIPROC_DIR": str(tmp_path)}
    subprocess.run(command(code, tmp_path), env=told, check=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("opening", "counted_while_full"),
    [
        ("fill(); metrics.start(folder)", range(1)),
        ("metrics.start(folder); serve(1); fill()", range(50, 500)),
    ],
)
def test_a_full_disk_kills_no_process_and_counting_resumes(tmp_path, opening, counted_while_full):
    namespace = ("unshare", "--user", "--map-root-user", "--mount", "sh", "-c")
    mount = 'mount -t tmpfs -o size=4m small "$0" && echo mounted && exec "$@"'
    done = subprocess.run(
        [*namespace, mount, tmp_path, *command(ON_A_FULL_DISK % opening, tmp_path)],
        env=environment(),
        capture_output=True,
        text=True,
    )
    if not done.stdout:
        pytest.skip("This machine allows no user namespaces")
    assert done.returncode == 0, done.stderr
    while_full, afterwards = map(float, done.stdout.split()[1:])
    assert while_full in counted_while_full
    assert afterwards == 500
    assert done.stderr.count("Can't save the counts") == 1
