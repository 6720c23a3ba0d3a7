"""The language of each mail and of the pages that it links to, and the marks in it."""

import re

from django.test import Client

from newsrec.models import Subscription
from tests.web.app.readers import Page, Reader

PIN = {"action": "pin", "articles": ["advert"], "surfaces": ["email"]}


def part(mail, kind):
    return mail.get_body([kind]).get_content()


def test_highlights_follow_the_profile_and_each_headline_has_its_own_direction(
    site, inbox, morning
):
    site.publish("phone", title="iPhone 15 Pro يصل", language="ar", category="food")
    site.publish("soup", title="Sopa", language="es", category="food")
    for number in range(1, 7):
        site.send(("ann", f"food{number}", "read"))
    site.profile("ann", timezone="Asia/Tokyo", languages=["ar"])
    assert morning() == "1 sent"
    html = part(inbox[0], "html")
    assert (inbox[0]["Content-Language"], '<html lang="ar" dir="rtl">' in html) == ("ar", True)
    headlines = re.findall(r'<h2 dir="(\w+)"[^>]*><a[^>]*>(.*?)</a>', html)
    assert sorted(headlines) == [("ltr", "food7"), ("rtl", "iPhone 15 Pro يصل")]
    assert re.search(r"مختاراتك · \d+ [\u0621-\u064a]+ \d{4}", part(inbox[0], "plain"))
    leave, english = inbox.links()[-1], Client(headers={"Accept-Language": "en"})
    assert Page(english.get(leave)).texts("button") == ["إلغاء الاشتراك"]
    assert Page(english.post(leave)).texts("h1") == ["أُلغي اشتراكك"]


def test_a_confirmation_and_a_reset_come_in_the_language_asked_in(site, inbox):
    asked = {"json": {"email": "bo@example.com"}, "headers": {"Accept-Language": "de-CH"}}
    assert site.http.put("/readers/bo/highlights", **asked).json()["language"] == "de"
    assert inbox[0]["Subject"].startswith("Bestätigen Sie")
    assert Reader().open(inbox.links()[0]).texts("button") == ["Bestätigen"]
    Reader().sign_up()
    reader = Reader(accept_language="ar")
    reader.press(reader.open("/reset"), "إرسال الرابط", email="ann@example.com")
    [link] = re.findall(r"http\S+", part(inbox[1], "plain"))
    html = part(inbox[1], "html")
    assert ('dir="rtl"' in html, f'href="{link}"' in html) == (True, True)


def test_an_advert_is_mailed_only_by_a_rule_labelled_and_never_as_the_subject(site, inbox, morning):
    site.publish("advert", kind="sponsored", category="food", access="paywall")
    assert (morning(), "advert" in inbox.titles()) == ("1 sent", False)
    site.http.put("/rules/paid", json=PIN).raise_for_status()
    assert morning() == "1 sent"
    assert inbox.titles()[:2] == ["advert", inbox[1]["Subject"]]
    assert "[Sponsored] [Subscribers] advert" in part(inbox[1], "plain")
    assert (">Sponsored<" in (html := part(inbox[1], "html")), "pick" in html) == (True, False)
    site.publish("another", kind="sponsored")
    site.http.put("/rules/paid", json=PIN | {"articles": ["another"]}).raise_for_status()
    assert morning() == "1 passed over"


def test_a_browser_whose_first_language_has_no_translation_is_mailed_its_articles(
    site, inbox, morning
):
    for language in ("da", "de", "fr"):
        site.publish(language, language=language, category="food")
    site.send(*(("ann", f"food{number}", "read") for number in range(1, 8)))
    asked = {"json": {"email": "ann@example.com"}, "headers": {"Accept-Language": "da, de;q=0.5"}}
    site.http.put("/readers/ann/highlights", **asked).raise_for_status()
    assert (morning(), inbox[0]["Content-Language"]) == ("1 sent", "de")
    assert sorted(inbox.titles()) == ["da", "de"]


def test_an_edition_mails_its_own_language_to_a_reader_of_its_sister_title(site, inbox, morning):
    site.publish("rugby", language="en", editions=["Echo"])
    site.publish("sopa", language="es", editions=["Diario"], category="food")
    site.send(("ann", "rugby", "read"), *(("ann", f"food{n}", "read") for n in range(1, 8)))
    Subscription.objects.update(editions=["diario"])
    assert (morning(), inbox.titles()) == ("1 sent", ["sopa"])
