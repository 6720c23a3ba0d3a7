"""The pasted line in Chromium, on a second origin that has a strict content security policy."""

import html
import threading

from playwright.sync_api import expect

from newsrec.storage import redis
from tests.support.processes import eventually
from tests.web.widget.tabs import (
    assert_accessible,
    scroll_to_show,
    stop_clock,
)
from tests.web.widget.visitors import logged_events, logged_pages

MARKUP = '<img src=x onerror="alert(1)"> & <b>bold</b>'
BELOW = "main > p"


def test_titles_stay_text_and_the_page_is_accessible_in_both_languages(site, stage):
    summary = html.escape(MARKUP)  # a summary's own tags are taken out
    site.publish("markup", title=MARKUP, summary=summary, category=MARKUP, url='/a"b?c=1&d=2')
    site.publish("tram", title="电车回来了", language="zh", url="/tram", image_url="/picture.svg")
    site.publish("ferry", url="/ferry", image_url="/gone.png", published_at="2026-03-30T12:00Z")
    site.settle()
    dark = ":root { color-scheme: dark; background: #111; --newsrec-accent: rgb(255, 200, 0) }"
    for lang, css, heading, day in [
        ("en", "", "Recommended", "Mar 30, 2026"),
        ("zh-CN", dark, "推荐阅读", "2026年3月30日"),
    ]:
        stage.open(stage.tag(), lang=lang, css=css)
        expect(stage.tab.locator("h2")).to_have_text(heading)
        expect(stage.picks.filter(has_text="ferry")).to_contain_text(day)
        expect(stage.tab.get_by_text(MARKUP)).to_have_count(3)
        assert stage.harm() == []
        assert_accessible(stage.tab)
    expect(stage.tab.locator("h2")).to_have_css("color", "rgb(255, 200, 0)")
    expect(stage.tab.get_by_text("电车回来了")).to_have_attribute("lang", "zh")
    expect(stage.picks.filter(has_text=MARKUP).locator("a")).to_have_attribute(
        "href", '/a"b?c=1&d=2'
    )


def test_a_page_is_not_among_its_picks_though_its_canonical_link_leads_away(stage, newsroom):
    for url in ("https://wire.example/tram", "/"):
        stage.open(f'<link rel="canonical" href="{url}">' + stage.tag('data-limit="5"'), "/tram")
        expect(stage.picks).to_have_count(4)
        expect(stage.picks.filter(has_text="tram")).to_have_count(0)


def test_a_pick_is_served_then_seen_then_read_by_keyboard(stage, newsroom):
    stop_clock(stage.tab)
    stage.open(stage.tag('data-consent="granted"'), css="h1 { margin-bottom: 2000px }")
    expect(stage.picks).to_have_count(4)
    [served] = logged_pages()
    link = stage.picks.first.get_by_role("link")
    name = stage.picks.first.locator("b").inner_text()
    expect(link).to_have_attribute("href", f"{stage.origin}/{name}")

    def show(share):
        """Scroll until that much of the first row is in view."""
        scroll_to_show(stage.picks.first, share)

    sent = []
    stage.tab.on("request", lambda request: sent.append(request.post_data or ""))
    for share, milliseconds in [(0.4, 5000), (0.6, 900), (0.4, 5000)]:
        show(share)
        stage.run_clock(milliseconds)
    show(0.6)
    stage.hide_for(5000)
    stage.paint()
    assert not any("impression" in body for body in sent)
    with stage.answer_to("impression"):
        stage.run_clock(1100)
    assert sorted(logged_events("type", "position")) == [("impression", 1), ("impression", 2)]

    stage.paper.add_page(f"/{name}", stage.tag('data-list="none"'))
    stage.tab.keyboard.press("Tab")
    expect(link).to_be_focused()
    expect(link).to_have_css("outline-style", "solid")
    with stage.answer_to(f"/{name}"):
        stage.tab.keyboard.press("Enter")
    stage.run_clock(2000)
    stage.hide_for(60_000)
    stage.run_clock(40_000)
    stage.hide_for(60_000)
    eventually(lambda: len(logged_events()) >= 4)
    stage.run_clock(11_000)
    stage.open("The end.", "/end")
    eventually(lambda: len(logged_events()) >= 5)
    assert logged_events("type", "article_id", "request_id", "position", "dwell_seconds")[2:] == [
        ("read", name, served.request_id, 1, None),
        ("read", name, served.request_id, 1, 42),
        ("read", name, served.request_id, 1, 53),
    ]


def test_nothing_is_stored_before_consent_and_withdrawing_it_erases(stage, newsroom, redis_down):
    stop_clock(stage.tab)
    related = stage.tag('data-list="related" data-limit="2" data-layer')
    stage.open(related + stage.tag('data-list="hot"'), "/tram")
    expect(stage.tab.locator("h2")).to_have_text(["Related articles", "Popular now"])
    stage.run_clock(5000)
    assert (stage.stored(), logged_pages()) == ([], [])
    assert set(stage.requests) == {"GET widget.js", "GET layout"}
    [pushed] = stage.tab.evaluate("dataLayer")
    titles = stage.picks.locator("b").all_inner_texts()[:2]
    assert pushed["event"] == "newsrec_picks"
    assert pushed["newsrec"]["items"] == [
        {"id": name, "title": name, "url": f"{stage.origin}/{name}", "position": position}
        for position, name in enumerate(titles, 1)
    ]

    stage.consent(True)
    eventually(lambda: len(logged_pages()) == 1 and logged_events())
    [reader_pass] = stage.stored()
    [reader_id] = {page.reader_id for page in logged_pages()}
    assert logged_events("reader_id", "article_id", "type") == [(reader_id, "tram", "read")]

    with redis_down(), stage.tab.expect_response("**/erase?*") as refusal:
        stage.consent(False)
    assert (refusal.value.status, stage.stored(), stage.harm()) == (503, [reader_pass], [])
    stage.tab.reload()
    expect(stage.picks).to_have_count(4)
    assert (stage.stored(), logged_pages(), logged_events()) == ([], [], [])
    assert not list(redis.client().scan_iter(f"*{reader_id}*"))


def test_a_denied_that_the_banner_overrules_erases_nobody(stage, newsroom):
    stop_clock(stage.tab)
    stage.open(stage.tag('data-list="hot" data-limit="1" data-consent="granted"'))
    [first] = eventually(logged_pages)
    for views, banner_after in [(2, 300), (3, 60_000)]:  # once it has overruled, it may be slow
        stage.open(stage.tag('data-list="hot" data-limit="1" data-consent="denied"'))
        expect(stage.picks).to_have_count(1)
        stage.run_clock(banner_after)
        stage.consent("granted")  # which is no answer
        assert len(logged_pages()) == views - 1
        with stage.tab.expect_response("**/layout?*"):
            stage.consent(True)
        assert [page.reader_id for page in logged_pages()] == [first.reader_id] * views
    assert "POST erase" not in stage.requests
    with stage.tab.expect_response("**/erase?*"):
        stage.consent(False)
    eventually(lambda: (stage.stored(), logged_pages()) == ([], []))


def test_a_denied_that_nothing_overrules_is_a_withdrawal(stage, newsroom):
    stop_clock(stage.tab)
    for wait_or_leave in (lambda: stage.run_clock(5000), stage.tab.reload):
        stage.open(stage.tag('data-consent="granted"'))
        eventually(logged_pages)
        stage.open(stage.tag('data-consent="denied"'))
        expect(stage.picks).to_have_count(4)
        wait_or_leave()
        eventually(lambda: (stage.stored(), logged_pages()) == ([], []))


def test_a_server_that_has_said_granted_means_its_denied(stage, newsroom):
    stop_clock(stage.tab)
    stage.open(stage.tag('data-list="hot" data-limit="1" data-consent="denied"'))
    expect(stage.picks).to_have_count(1)
    stage.consent(True)
    eventually(logged_pages)
    for stated in ("granted", "denied"):
        stage.open(stage.tag(f'data-list="hot" data-limit="1" data-consent="{stated}"'))
        expect(stage.picks).to_have_count(1)
    stage.run_clock(5000)
    eventually(lambda: (stage.stored(), logged_pages()) == ([], []))


def test_a_report_that_fails_is_sent_again(stage, newsroom, redis_down):
    stop_clock(stage.tab)
    stage.open(stage.tag('data-list="none" data-consent="granted"'))
    eventually(stage.stored)
    with redis_down(), stage.tab.expect_console_message(lambda said: "newsrec:" in said.text):
        stage.open(stage.tag('data-list="none"'), "/tram")
    with stage.answer_to("/tram"):
        stage.run_clock(3000)
    assert logged_events("article_id", "type") == [("tram", "read")]


def test_global_privacy_control_overrules_the_page(stage, newsroom):
    stage.paper.add_file("/consent.js", "text/javascript", "newsrecConsent = [true];")
    stage.open('<script src="/consent.js"></script>' + stage.tag())
    expect(stage.picks).to_have_count(4)
    assert len(stage.stored()) == len(logged_pages()) == 1
    stage.tab.add_init_script("navigator.globalPrivacyControl = true")
    stage.tab.reload()
    expect(stage.picks).not_to_have_count(0)
    assert (stage.stored(), logged_pages()) == ([], [])


def test_a_slow_server_neither_holds_up_the_page_nor_shifts_it(stage, newsroom):
    turns = threading.Semaphore(0)
    stage.hold = lambda path: turns.acquire(timeout=30)
    stage.tab.set_viewport_size({"width": 360, "height": 700})
    stage.open(stage.tag(), wait_until="domcontentloaded", css="svg { width: 1em; height: 1em }")
    place = stage.tab.locator(BELOW).bounding_box()
    stage.paint()
    turns.release()  # the script
    stage.tab.wait_for_load_state("load")
    expect(stage.picks).to_have_count(0)
    turns.release()  # the picks
    expect(stage.picks.locator("img").last).to_have_js_property("naturalWidth", 900)
    assert (stage.tab.locator(BELOW).bounding_box(), stage.harm()) == (place, [])
    last = stage.picks.last.bounding_box()
    assert last["y"] + last["height"] <= place["y"]


def test_a_hung_or_dead_server_leaves_the_pages_own_links(stage, newsroom):
    """The page has its own copy of the script, so that the script runs either way."""
    script = stage.tab.request.get(stage.script_url()).text()
    impatient = "const { timeout } = AbortSignal; AbortSignal.timeout = (ms) => timeout(ms / 20);"
    stage.tab.add_init_script(impatient)
    stage.paper.add_file("/widget.js", "text/javascript", script)
    tag = stage.tag(f'data-server="{stage.server.origin}/recs"')
    tag = tag.replace(stage.script_url(), "/widget.js")
    content = tag.replace("<template", '<a href="/latest">Latest news</a><template')

    def assert_unharmed():
        with stage.tab.expect_console_message(lambda said: said.text.startswith("newsrec:")):
            stage.open(content)
        expect(stage.tab.get_by_text("Latest news")).to_be_visible()
        assert (stage.picks.count(), stage.harm()) == (0, [])

    over = threading.Event()
    stage.hold = lambda path: over.wait(30)
    assert_unharmed()
    assert stage.requests[-1] == "GET layout"
    over.set()
    stage.server.stop()
    assert_unharmed()


def test_a_bare_tag_makes_its_own_room_and_a_blocked_storage_stays_anonymous(stage, newsroom):
    stage.tab.add_init_script("Object.defineProperty(window, 'localStorage', { get: () => x.y })")
    stage.open(stage.bare_tag('data-limit="2" data-consent="granted" data-pictures="false"'))
    expect(stage.picks).to_have_count(2)
    expect(stage.picks.last).to_be_in_viewport(ratio=1)
    assert (stage.picks.locator("img").count(), logged_pages()) == (0, [])
