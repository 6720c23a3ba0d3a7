"""A headline that an editor took off the cards stays off, when an earlier backup is restored."""

import pytest

from newsrec.articles.cards import Card
from newsrec.audit.entries import COMMAND_LINE
from newsrec.headlines import lifecycle
from newsrec.storage import articles

IDS = ("running", "picked", "stopped", "removed", "replaced")


def start(site, id, *titles):
    variants = [{"title": title} for title in titles]
    site.http.put(f"/articles/{id}/headlines", json={"variants": variants}).raise_for_status()


def pick(site, id):
    site.http.post(f"/articles/{id}/headlines/winner", json={"name": "B"}).raise_for_status()


def standing(document):
    test = lifecycle.latest(document)
    return test and test.ending, Card.of(document).fields()["title"]


@pytest.mark.slow
def test_they_stand_as_editors_left_them(site, backups):
    for id in IDS:
        site.publish(id, title="Own")
        start(site, id, "Own", "Bold")
    pick(site, "removed")
    backup = backups.make()

    pick(site, "picked")
    stopped = articles.by_id(IDS)["stopped"]
    lifecycle.stop(COMMAND_LINE, lifecycle.latest(stopped), stopped)
    site.http.delete("/articles/removed/headlines").raise_for_status()
    start(site, "replaced", "Own", "Milder")
    backups.restore(backup)

    assert {id: standing(each) for id, each in articles.by_id(IDS).items()} == {
        "running": ("", "Own"),
        "picked": ("picked", "Bold"),
        "stopped": ("stopped", "Own"),
        "removed": (None, "Own"),
        "replaced": (None, "Own"),
    }
