"""A compiled kernel outlives its process, but not a change to what it was compiled from."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
KERNEL = """
from newsrec_core.kernel import kernel
from ranking import constants

@kernel()
def scaled(value):
    return constants.FACTOR * value
"""
USE = "from ranking.scaling import scaled; print(scaled(1), len(scaled.stats.cache_hits))"


@pytest.mark.slow
def test_a_kernel_is_compiled_again_when_a_constant_in_another_file_changes(tmp_path):
    package = tmp_path / "ranking"
    package.mkdir()
    (package / "__init__.py").write_text("from ranking import scaling")  # so each names the other
    (package / "scaling.py").write_text(KERNEL)

    def result_and_cache_hits(factor):
        (package / "constants.py").write_text(f"FACTOR = {factor}")
        command, environment = [sys.executable, "-B", "-c", USE], {"PYTHONPATH": str(ROOT)}
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | environment).split()

    assert result_and_cache_hits(2) == [b"2", b"0"]
    assert result_and_cache_hits(2) == [b"2", b"1"]
    assert result_and_cache_hits(3) == [b"3", b"0"]
