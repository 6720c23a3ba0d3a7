"""What is rendered once is right for each reader, and rendered anew when it changes."""

from unittest import mock

from django.template.base import Template

from newsrec_core.time import HOUR, MINUTE
from tests.web.app.readers import Reader


def test_another_readers_page_renders_no_template(site, ann):
    site.stock(12, category="City")
    hers = Reader().open("/sections/city")
    with mock.patch.object(Template, "render", side_effect=AssertionError):
        page = ann.open("/sections/city")
    assert page.titles() == hers.titles()
    assert len({*page.tickets, *hers.tickets}) == 24
    assert ann.post("/seen", ticket=page.tickets).status == 204


def test_a_card_follows_its_article_the_language_and_the_time(site, ann, pass_time):
    def card(reader):
        page = reader.open("/sections/city")
        return [*page.titles(), *page.texts("time"), *page.texts("p[@class='kicker']")]

    site.stock(1, category="City")
    assert card(ann) == ["a000", "just now", ""]
    pass_time(2 * MINUTE)
    site.publish("a000", title="{x} < 100%", category="City", access="paywall")
    site.settle()
    assert card(ann) == ["{x} < 100%", "2 minutes ago", "Subscribers"]
    pass_time(HOUR)
    assert card(Reader(accept_language="de"))[1:] == ["vor 1 Stunde", "Für Abonnenten"]
    assert card(ann)[1:] == ["1 hour ago", "Subscribers"]


def test_the_menu_gains_a_section_when_its_first_article_falls_due(site, ann, pass_time):
    site.stock(1, category="City")
    site.stock(1, "later", hours_old=-1, category="Sport")
    assert ann.open("/").texts("nav[@class='menu']/a") == ["City", "All sections"]
    pass_time(2 * HOUR)
    assert ann.open("/").texts("nav[@class='menu']/a") == ["City", "Sport", "All sections"]


def test_a_readers_own_words_stay_text(site, ann):
    page = ann.open('/search?q="><b>x')
    assert (page.all("input[@name='q']")[0].get("value"), page.all("main//b")) == ('"><b>x', [])
