"""The widget's place and looks, whatever the publisher's page and styles are like."""

from playwright.sync_api import expect

from newsrec.base import clock
from newsrec.base.time import format_time
from newsrec_core.time import HOUR
from tests.support.processes import eventually
from tests.web.widget import hard_pages
from tests.web.widget.tabs import assert_accessible, stop_clock
from tests.web.widget.visitors import logged_events


def test_titles_run_as_their_language_does_and_details_as_the_page_does(site, stage):
    hard_pages.publish_in_two_directions(site)
    stage.open(stage.tag('data-language="ar,en"'), **hard_pages.RIGHT_TO_LEFT)
    expect(stage.picks).to_have_count(2)
    assert stage.tab.evaluate(hard_pages.DRAWN) == hard_pages.AS_DRAWN

    stage.open(stage.tag('data-language="ar,en"'))
    expect(stage.tab.get_by_text(hard_pages.ARABIC)).to_have_css("direction", "rtl")


def test_no_style_of_the_page_hides_a_pick_or_cuts_one_off(site, stage):
    hard_pages.publish_many(site)
    stage.open(hard_pages.content(stage), css=hard_pages.CSS)
    expect(stage.picks).to_have_count(hard_pages.PICKS)
    assert stage.tab.evaluate(hard_pages.FAULTS) == []


def test_a_heading_of_two_lines_fits_in_the_room_and_marks_and_dates_are_never_cut(site, stage):
    for number in range(4):
        site.publish(f"long{number}", title=f"{number} {hard_pages.LONG}", image_url="/picture.svg")
    advert = {"kind": "sponsored", "access": "paywall", "url": "/advert", "category": "Motoring"}
    site.publish("advert", image_url="/picture.svg", **advert)
    site.settle()
    stage.tab.set_viewport_size({"width": 360, "height": 700})
    tag = stage.tag('data-heading="What other readers in the city are reading this morning"')
    stage.open(tag.replace("<template", "<p>Our own links</p><template").replace("28em", "25.5em"))
    expect(stage.picks).to_have_count(4)
    assert stage.tab.locator("h2").bounding_box()["height"] > 50
    assert (stage.tab.evaluate(hard_pages.FAULTS), stage.harm()) == ([], [])

    site.http.put("/rules/lead", json={"action": "pin", "articles": ["long2"]}).raise_for_status()
    site.settle()
    css = "main { width: 170px } ::part(sponsored-mark) { color: rgb(153, 0, 0) }"
    stage.open(stage.tag('data-kind="sponsored"') + stage.tag('data-limit="1"'), css=css)
    marks = stage.tab.locator("[part~=mark]")
    expect(marks).to_have_text(["Sponsored", "For subscribers", "Editor’s pick"])
    expect(marks.first).to_have_css("color", "rgb(153, 0, 0)")
    expect(stage.tab.locator("a[rel=sponsored]")).to_have_attribute("href", "/advert")
    assert stage.tab.evaluate(hard_pages.FAULTS) == []
    is_whole = """date => date.getBoundingClientRect().right - 1
        < date.closest("li").getBoundingClientRect().right"""
    assert [each.evaluate(is_whole) for each in stage.tab.locator("time").all()] == [True, True]
    assert_accessible(stage.tab)


def test_a_tag_in_the_head_waits_for_its_target(stage, newsroom):
    stop_clock(stage.tab)
    targets = ("#first", "#later", "#never", "not a ] selector")
    head = "".join(stage.bare_tag(f'data-target="{each}" data-limit="2"') for each in targets)
    # The parser is held up until the widget's script has run.
    blocking = f'<script src="{stage.script_url(key=stage.key, list="none")}"></script>'
    stage.open('<div id="first"></div>', head=head + blocking)
    expect(stage.picks).to_have_count(2)
    add = "document.body.append(Object.assign(document.createElement('div'), { id: 'later' }))"
    for _ in range(2):  # a framework may draw the target anew
        stage.tab.evaluate(f"document.querySelector('#later')?.remove(); {add}")
        expect(stage.picks).to_have_count(4)
    assert len(set(stage.titles())) == 4
    stage.run_clock(10_000)
    assert len(stage.warnings) == 2
    assert "not a ] selector" in stage.warnings[0] and "#never" in stage.warnings[1]


def test_a_tag_managers_copy_has_its_options_in_its_url_and_leaves_no_gap(stage, newsroom):
    room = '<svg width="100%" height="28em" aria-hidden="true"></svg>'
    stage.open(f'<div id="picks"></div><div id="empty"></div><div id="room">{room}</div>')
    stage.insert_as_tag_manager()
    stage.insert_as_tag_manager(key=stage.key, target="#picks", limit=2, heading="Read & enjoy")
    expect(stage.tab.locator("#picks h2")).to_have_text("Read & enjoy")
    expect(stage.picks).to_have_count(2)
    [warning] = stage.warnings
    assert "?key=" in warning

    stage.insert_as_tag_manager(key=stage.key, target="#room", category="none such")
    expect(stage.tab.locator("#room")).to_have_css("height", "0px")
    height = stage.tab.locator("body").bounding_box()["height"]
    stage.tab.route("**/layout?*", lambda route: route.abort())
    for place in ({"target": "#empty"}, {}):
        with stage.tab.expect_console_message(lambda said: "No picks" in said.text):
            stage.insert_as_tag_manager(key=stage.key, **place)
    assert stage.tab.locator("body").bounding_box()["height"] == height


def test_an_inserted_line_leaves_no_gap_though_its_script_never_loads(stage, newsroom):
    stage.open("")
    stage.insert(stage.line)
    expect(stage.picks).to_have_count(4)
    assert stage.tab.evaluate(hard_pages.FAULTS) == []

    stage.tab.route("**/widget.js?*", lambda route: route.abort())
    stage.open("")
    with stage.tab.expect_event("requestfailed"):
        stage.insert(stage.line)
    expect(stage.tab.locator(".newsrec")).to_have_css("height", "0px")


def test_a_live_article_comes_back_marked_once_it_is_updated(site, stage, pass_time):
    live = {"kind": "live", "url": f"{stage.origin}/count", "access": "paywall"}
    site.publish("count", **live)
    site.settle()
    with stage.answer_to("/count"):
        stage.open(stage.tag('data-list="none" data-consent="granted"'), "/count")
    stage.open("")
    eventually(lambda: len(logged_events()) == 2)  # the read, and its dwell time
    pass_time(HOUR)
    site.publish("count", updated_at=format_time(clock.now()), **live)
    site.settle()
    stage.open(stage.tag())
    expect(stage.tab.locator("[part~=mark]")).to_have_text(["Updated", "For subscribers"])
    expect(stage.tab.locator("[part~=updated-mark]")).to_be_visible()
