"""The app on a site of several languages."""

import pytest
from django.utils import translation

from newsrec.articles.wording import Moment
from newsrec.trends import current_trends
from newsrec.trends.current_trends import Board, Trend
from newsrec_core.time import HOUR
from tests.social.people import follow
from tests.web.app.browsing import PHONE
from tests.web.app.readers import Reader


@pytest.mark.slow
def test_lists_keep_to_the_browsers_languages_and_those_chosen_in_settings(site):
    alike = {"story": "cup", "author": "Kim", "summary": "cup"}
    english = site.stock(13, "en", hours_old=2, language="en", category="Sport", **alike)
    site.stock(2, "ar", language="ar", category="Sport", **alike)
    site.stock(1, "es", language="es", category="Cultura")
    current_trends.swap_in({Board("", ""): [Trend("story", "", 9, 1, [14, 1])]})
    ann, unprofiled = Reader(accept_language="en-GB"), Reader(accept_language="en", sec_gpc="1")
    assert set(unprofiled.open("/").titles()) < set(english)
    for path in ("/", "/sections/sport", "/search?q=cup", "/person/author:kim"):
        assert set(ann.open(path).titles()) < set(english), path
    assert ann.open("/sections/sport?page=2").titles()[1:] == ["ar000", "ar001"]
    assert ann.open("/explore").titles("stories") == ["en000"]
    piece = ann.read("en000")
    assert {title[:2] for title in piece.titles("others") + piece.titles("related")} == {"en"}
    follow(site, f"{ann.id}>author:Kim")
    assert {title[:2] for title in ann.open("/following").titles("bylines")} == {"en"}

    settings = ann.open("/you")
    assert settings.link("Cultura") is None
    assert settings.texts("div[@class='chips']//label") == ["العربيّة", "English", "Español"]
    assert ann.press(settings, "Save languages", languages=["xx"]).status == 400
    assert ann.press(settings, "Save languages", languages=["ar", "es"]).link("Cultura")
    assert ann.open("/sections/sport").titles()[:2] == ["ar000", "ar001"]
    assert ann.data()["profile"]["languages"] == ["ar", "es"]
    ann.press(ann.press(ann.open("/you"), "Turn profiling off"), "Remove my languages")
    assert ann.data()["profile"]["languages"] is None


def test_a_site_of_one_language_offers_no_choice(site, ann):
    site.stock(2, language="en")
    assert "Save languages" not in ann.open("/you").text


def test_each_text_has_its_own_direction_whatever_the_pages_is(site):
    body = "<p>BBC قالت إن <b>الخبر</b> صحيح</p><p>An English quotation</p>"
    site.publish("phone", title="iPhone 15 Pro يصل", language="ar", body_html=body)
    site.publish("word", title="سلام means peace, they say")
    site.settle()
    reader = Reader(accept_language="ar-EG")
    page = reader.open("/")
    assert page.all("html")[0].attrib == {"lang": "ar", "dir": "rtl"}
    directions = [each.get("dir") for each in page.all("*[@class='headline']")]
    expected = {"iPhone 15 Pro يصل": "rtl", "سلام means peace, they say": "ltr"}
    assert dict(zip(page.titles(), directions, strict=True)) == expected
    paragraphs = reader.read("phone").all("div[@class='body']/p")
    assert [each.get("dir") for each in paragraphs] == ["rtl", "ltr"]
    [whole] = reader.read("phone").all("div[@class='body']")
    assert whole.get("dir") == "rtl"  # which a table follows


def test_arabic_counts_in_its_own_forms():
    with translation.override("ar"):
        ages = [Moment.of(0, hours * HOUR).words for hours in (1, 2, 3, 11)]
    assert ages == ["قبل ساعة", "قبل ساعتين", "قبل 3 ساعات", "قبل 11 ساعة"]


def test_the_masthead_switches_a_small_phone_to_arabic_and_to_german(site, new_tab):
    site.publish("phone", title="iPhone 15 Pro يصل", language="ar", access="paywall")
    site.stock(2, language="de", category="Stadt")
    tab = new_tab(**PHONE)
    tab.open("you")
    for name, direction in (("العربية", "rtl"), ("Deutsch", "ltr")):
        tab.page.locator(".languages summary").press("Enter")
        tab.assert_sound()
        tab.follow(name)
        assert tab.page.evaluate("getComputedStyle(document.body).direction") == direction
    tab.assert_sound()
