import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.boots
def test_a_new_field_takes_one_declaration(pytestconfig):
    """Declarations are read at import, so the tests of new ones need another process."""
    tests = Path(__file__).with_name("with_more_fields.py")
    ran = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "tests.articles.more_fields", tests],
        cwd=pytestconfig.rootpath,
        env={n: v for n, v in os.environ.items() if not n.startswith(("DJANGO_", "PYTEST_"))},
        capture_output=True,
        text=True,
        check=False,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
