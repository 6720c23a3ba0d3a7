"""Reports in a backup."""

import pytest

from tests.reports.asking import event, table


@pytest.mark.slow
def test_they_come_back_and_go_on_from_where_they_were(site, backups, roll_up):
    site.send(event("ann", "a"), event("ann", None, "subscribe"))
    roll_up()
    site.send(event("bob", "a"))
    path = backups.make()
    site.send(event("cy", "a"), event("cy", None, "subscribe"))
    roll_up()

    backups.restore(path)
    assert table("article", "reads", "subscriptions") == {"a": (1, 1)}
    roll_up()
    assert table("article", "reads", "subscriptions") == {"a": (2, 1)}
