import os
import re

import pytest

from newsrec.accounts import admin_account
from newsrec.management.commands import up


@pytest.mark.parametrize("is_journal", [True, False])
def test_the_first_password_is_printed_but_not_into_the_journal(db, monkeypatch, capfd, is_journal):
    output = os.fstat(1)
    monkeypatch.setenv("JOURNAL_STREAM", f"{output.st_dev}:{output.st_ino if is_journal else 0}")
    up.Command().make_admin()
    assert admin_account.exists()
    assert bool(re.search("[0-9a-f]{24}", capfd.readouterr().out)) is not is_journal
