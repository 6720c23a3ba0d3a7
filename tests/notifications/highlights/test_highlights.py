"""Against a real SMTP server."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import polars as pl
import pytest
from django.test import Client

from newsrec.base import clock
from newsrec.notifications.highlights import sending, timing
from newsrec.notifications.jobs import HIGHLIGHTS
from newsrec.storage.log import events, exposures
from newsrec_core.time import DAY, HOUR, MINUTE
from tests.experiments.running import arms, report, start
from tests.support.stores import stores_with
from tests.web.app.readers import Reader

BROWSER = {"User-Agent": "Mozilla/5.0 (X11; Linux x86_64) Firefox/130.0"}


@pytest.mark.slow
def test_nothing_is_sent_until_the_link_is_confirmed_by_a_post(site, inbox, pass_time):
    ann = Reader()
    form = ann.open(ann.open("/you").link("Set up highlights"))
    ann.press(form, "Subscribe", email="ann@example.com", hour="7", timezone="Europe/Paris")
    [link] = inbox.links()
    asking = Reader().open(link)
    pass_time(DAY)
    assert HIGHLIGHTS.run().outcome == "No mail was due"
    assert not site.get(f"/readers/{ann.id}/highlights")["confirmed"]
    assert "You are subscribed" in Reader().press(asking, "Confirm").text
    assert site.get(f"/readers/{ann.id}/highlights")["confirmed"]


def test_one_mail_a_day_comes_at_the_local_hour_with_nothing_read_or_sent(
    inbox, morning, pass_time
):
    assert morning(late=-MINUTE) == "No mail was due"
    pass_time(MINUTE)
    assert [HIGHLIGHTS.run().outcome for _ in range(2)] == ["1 sent", "No mail was due"]
    assert datetime.fromtimestamp(clock.now() / 1000, UTC).hour == 22
    first = inbox.titles()
    assert (len(first), inbox[0]["To"], inbox[0]["Subject"]) == (5, "ann@example.com", first[0])
    assert morning() == "1 sent"
    assert sorted(first + inbox.titles()) == [f"food{number}" for number in range(1, 8)]
    assert (morning(), len(inbox)) == ("1 passed over", 2)


def test_no_mail_comes_of_articles_that_are_only_new(site, inbox, morning):
    for number in range(8):
        site.http.delete(f"/articles/food{number}")
    site.publish("opera", category="music")
    assert (morning(), inbox) == ("1 passed over", [])


def test_a_click_is_one_read_that_is_tied_to_its_mail(inbox, morning):
    morning()
    for _ in range(2):
        answer = Client(headers=BROWSER).get(inbox.links()[1])
    title = inbox.titles()[1]
    assert answer.url == f"https://paper.example/{title[-1]}"
    [(_, page)] = exposures.after(0, 10)
    clicks = pl.concat(events.as_given()).drop_nulls("request_id")
    assert clicks.select("article_id", "request_id", "position").rows() == [
        (title, page.request_id, 2)
    ]
    assert page.surface == "email"


def test_a_mail_changes_no_click_rate_that_ranking_learns_from(site, inbox, morning):
    def counted():
        site.settle()
        counters = site.state.site_cache.snapshot.counters.by_article
        return bool(counters.served.any()), bool(counters.clicked.any())

    morning()
    Client(headers=BROWSER).get(inbox.links()[1])
    assert counted() == (False, False)


def test_one_click_unsubscribes(inbox, morning):
    morning()
    assert inbox[0]["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    path = re.fullmatch(r"<http://[^/]+(.*)>", inbox[0]["List-Unsubscribe"].strip())[1]
    client = Client(enforce_csrf_checks=True)
    assert "Stop the highlights?" in client.get(path).text
    assert client.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert morning() == "No mail was due"


def test_a_crash_after_sending_brings_no_second_copy(inbox, morning, monkeypatch, pass_time):
    with monkeypatch.context() as patch:
        patch.setattr(sending, "_exposure", None)
        assert "TypeError" in morning()
    pass_time(HOUR)
    assert (HIGHLIGHTS.run().outcome, len(inbox)) == ("No mail was due", 1)


def test_a_mail_that_the_server_puts_off_goes_later(inbox, morning, pass_time):
    inbox.replies["DATA"] = "451 Try later"
    assert morning() == "1 put off by the server"
    inbox.replies.clear()
    pass_time(sending.RETRY_AFTER)
    assert (HIGHLIGHTS.run().outcome, len(inbox.titles())) == ("1 sent", 5)


def test_a_title_stays_text_in_the_subject_and_the_html(site, inbox, morning):
    for number in range(1, 8):
        site.publish(f"food{number}", category="food", title=f"<b>粥\nBcc: {number}@example.com")
    morning()
    assert inbox[0]["Bcc"] is None
    assert inbox[0]["Subject"].startswith("<b>粥 Bcc: ")
    assert inbox.titles()[0].startswith("&lt;b&gt;粥 Bcc: ")


def test_mail_follows_a_merge_and_ends_with_erasure(site, inbox, morning):
    morning()
    first = inbox.titles()
    site.http.post("/readers/anna/merge", json={"from": "ann"}).raise_for_status()
    assert morning() == "1 sent"
    assert set(first).isdisjoint(inbox.titles())
    site.http.delete("/readers/anna").raise_for_status()
    assert stores_with("ann@example.com") == stores_with("anna") == set()


def test_an_address_cannot_be_flooded_with_confirmations(site, inbox):
    asked = [
        site.http.put(f"/readers/{id}/highlights", json={"email": "a@b.example"}) for id in "abcd"
    ]
    assert ([each.status_code for each in asked], len(inbox)) == ([200, 200, 200, 429], 3)


def test_an_hour_that_the_clocks_skip_or_repeat_comes_once():
    paris = ZoneInfo("Europe/Paris")
    for day in ("2026-03-28", "2026-10-24"):
        time, days = round(datetime.fromisoformat(f"{day}T12:00Z").timestamp() * 1000), []
        for _ in range(3):
            time = timing.next_at(2, paris, time)
            days.append(datetime.fromtimestamp(time / 1000, paris).toordinal())
        assert days == [days[0], days[0] + 1, days[0] + 2]


@pytest.mark.parametrize("most", [0, 2])
def test_a_mail_that_is_due_enters_its_reader_in_an_experiment(site, inbox, morning, most):
    same = {"settings": {"mail_articles": most}}
    start(site, arms=arms(same, same))
    morning()
    assert len(inbox.titles() if inbox else ()) == most
    site.http.delete("/readers/ann/highlights").raise_for_status()
    [hers] = [arm for arm in report(site)["arms"] if arm["readers"]]
    assert (hers["unsubscribes"]["value"], hers["daily_active"]["value"]) == (1, 0)
