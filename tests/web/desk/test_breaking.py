"""An editor sends breaking news."""

from tests.notifications.push.workers import inbox
from tests.web.desk.staff import audit_trail, words_of


def test_an_editor_sends_an_article_once_and_the_trail_says_so(site, eve):
    site.profile("ann")
    site.publish("fire", title="Fire at the docks")
    site.settle()
    assert "Fire at the docks just now Send to all" in eve.reads("breaking/")
    assert "on its way" in words_of(eve.post("breaking/", article="fire"))
    assert inbox(site, "ann") == [("fire", [])]
    assert "sent before" in words_of(eve.post("breaking/", article="fire"))
    assert "Send to all" not in eve.reads("breaking/", article="fire")
    assert sum("sent as breaking news" in entry for entry in audit_trail("article")) == 1
    assert eve.post("breaking/", article="unknown").status_code == 400
