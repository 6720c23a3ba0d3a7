"""The addresses of readers' feeds outlast a restore, and so do their revocations."""

import pytest

from tests.web.api.test_reader_feeds import address, fetch


@pytest.mark.slow
def test_addresses_and_their_revocations(site, backups):
    kept, revoked, erased = (address(site, id) for id in ("kept", "revoked", "erased"))
    backup = backups.make()
    site.http.delete("/readers/revoked/feeds")
    site.http.delete("/readers/erased")
    later = address(site, "revoked")

    backups.restore(backup)
    assert address(site, "revoked") == later
    statuses = [fetch(site, url).status_code for url in (kept, later, revoked, erased)]
    assert statuses == [200, 200, 404, 404]

    site.http.delete("/reader-feeds")
    backups.restore(backup)
    assert fetch(site, kept).status_code == 404
