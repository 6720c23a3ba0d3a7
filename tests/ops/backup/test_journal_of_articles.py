"""What was taken down stays down, when a backup from before is restored."""

import pytest

from newsrec.articles import amending, editing
from newsrec.articles.corrections import notices_of
from newsrec.audit.entries import COMMAND_LINE, Actor
from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec.models import AuditEntry, FeedSource, JournalEntry
from newsrec.sources.polling import editing as feeds
from newsrec.storage import articles
from newsrec.storage.log import exposures
from newsrec_core.time import DAY, HOUR
from tests.articles.titles import bound_to, editions_by_title

EDITOR = Actor("an editor", AuditEntry.Via.DESK)


@pytest.mark.slow
def test_articles_and_feeds_stand_as_they_last_did(site, backups, pass_time):
    for id in ("plain", "deleted", "pulled", "retracted", "walled", "rewritten", "corrected"):
        site.publish(id, body="The first version.")
    site.publish("postponed", published_at=format_time(clock.now() + HOUR))
    for name in ("removed", "back"):
        FeedSource.objects.create(url=f"https://{name}.example/feed")
    backup = backups.make()

    site.publish("plain", body="An edit that the journal has no need of.")
    assert not JournalEntry.objects.filter(kind="article").exists()
    site.publish("newer")
    site.publish("postponed", published_at=format_time(clock.now() + DAY))
    editing.withdraw(EDITOR, ["pulled", "newer"])
    for id in ("deleted", "rewritten"):
        site.http.delete(f"/articles/{id}").raise_for_status()
    site.publish("rewritten", body="The second version.")
    site.publish("retracted", body="The first version.", retraction="It was untrue.")
    site.publish("walled", body="The first version.", access="paywall")
    site.publish("corrected", body="The second version.", correction="A name was wrong.")
    for source in FeedSource.objects.all():
        feeds.remove(COMMAND_LINE, source)
    feeds.add(COMMAND_LINE, "https://back.example/feed", {})
    notices = notices_of(articles.get("retracted"))

    assert "put back: 8" in backups.restore(backup)
    pass_time(2 * HOUR)
    site.settle()
    assert set(site.ids("ann")) == {"plain", "walled", "rewritten", "corrected"}
    assert notices_of(articles.get("retracted")) == notices
    assert site.get("/articles/walled")["access"] == "paywall"
    for id in ("rewritten", "corrected"):
        assert articles.get(id)["body"] == articles.get(id)["excerpt"] == "The second version."
    assert [each.url for each in FeedSource.objects.all()] == ["https://back.example/feed"]

    for id in ("deleted", "pulled", "newer", "rewritten"):  # only an editor's withdrawal is held
        site.publish(id, body="The third version.")
    site.settle()
    assert set(site.ids("bob")) == {"plain", "walled", "rewritten", "corrected", "deleted"}
    assert articles.get("rewritten")["body"] == "The third version."


@pytest.mark.slow
def test_an_article_stands_as_it_last_did_under_any_of_its_ids(site, backups):
    made = {name: f"feed-{name * 24}" for name in "abc"}
    urls = {name: f"https://bugle.example/{name}" for name in made}
    for name, id in made.items():
        site.publish(id, title=name, url=urls[name])
    backup = backups.make()

    site.publish(made["a"], url=urls["a"], correction="A name was wrong.")
    site.http.delete(f"/articles/{made['b']}").raise_for_status()
    for name in "abc":
        site.publish(name, url=urls[name])
    site.publish("c", url=urls["c"] + "-moved")
    editing.withdraw(EDITOR, ["a", "c"])

    backups.restore(backup)
    site.settle()
    assert site.ids("ann") == ["b"]
    assert [articles.get(id)["_id"] for id in made.values()] == list(made)


@pytest.mark.slow
def test_bindings_and_layouts_are_kept_and_an_article_stays_in_its_new_editions(site, backups):
    north = bound_to(site, "North")
    north.publish("kept")
    north.http.put("/rules/a", json={"action": "pin", "articles": ["kept"]}).raise_for_status()
    feeds.add(COMMAND_LINE, "https://north.example/feed", {"editions": ["North"]})
    site.publish("moved")
    site.settle()
    north.http.post("/readers/ann/layout", json={"modules": [{"name": "lead"}]}).raise_for_status()
    site.settle()
    [(_, layout)] = served = exposures.after(0, 10)
    assert [name for name, *_ in layout.modules] == ["lead"]
    backup = backups.make()
    site.publish("moved", editions=["South"])

    backups.restore(backup)
    assert editions_by_title() == {"kept": ["North"], "moved": ["South"]}
    assert exposures.after(0, 10) == served
    assert north.http.get("/articles/moved").status_code == 404
    assert north.get("/rules/a")["editions"] == FeedSource.objects.get().editions == ["North"]


@pytest.mark.slow
def test_a_mended_correction_stays_mended(site, backups):
    for note in ("Mistyped.", "Another article's.", "Right."):
        site.publish("tram", correction=note)
    backup = backups.make()
    amending.amend(EDITOR, "tram", "correction", "Mistyped.", "Retyped.")
    amending.amend(EDITOR, "tram", "correction", "Another article's.", None)
    backups.restore(backup)
    site.publish("tram", correction="Another article's.")
    assert [each.note for each in notices_of(articles.get("tram"))] == ["Retyped.", "Right."]
