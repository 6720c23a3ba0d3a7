"""What the scripts add, and what a reader has without them."""

from playwright.sync_api import expect

from tests.support.processes import eventually
from tests.web.app.browsing import PHONE
from tests.web.widget.tabs import run_clock, scroll_to_show, set_hidden, stop_clock
from tests.web.widget.visitors import logged_events, logged_pages

SUMMARY = "A sentence or two on what happened, and on why it matters to the city."


def test_a_list_grows_by_scrolling_pulling_and_keyboard_and_back_finds_it_as_it_was(site, new_tab):
    ids = site.stock(60, summary=SUMMARY)
    tab = new_tab(**PHONE)
    tab.open()
    first = tab.titles()
    touch = tab.page.context.new_cdp_session(tab.page)
    for kind, heights in [("Start", [250]), ("Move", [300]), ("Move", [400]), ("End", [])]:
        points = [{"x": 160, "y": y} for y in heights]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(tab.headlines).to_have_count(24)
    assert tab.titles()[12:] == first
    tab.headlines.last.scroll_into_view_if_needed()
    expect(tab.headlines).to_have_count(36)
    tab.page.get_by_role("link", name="More articles").focus()  # which scrolls to it
    expect(tab.headlines.nth(36)).to_be_focused()

    listed, opened = tab.titles(), tab.headlines.nth(30)
    assert len(set(listed) & set(ids)) == 48
    opened.focus()
    place = opened.bounding_box()
    tab.follow(opened)
    tab.page.go_back()
    expect(opened).to_be_focused()
    assert tab.titles() == listed
    eventually(lambda: abs(opened.bounding_box()["y"] - place["y"]) < 1)
    assert [page.page for page in logged_pages()] == ["recommended"] * 4 + ["related"]

    tab.page.context.set_offline(True)
    tab.headlines.last.scroll_into_view_if_needed()
    tab.shows("Couldn’t load more.")
    tab.page.context.set_offline(False)
    tab.page.get_by_role("link", name="More articles").tap()
    expect(tab.headlines).to_have_count(60)


def test_seen_is_half_in_view_for_a_second_and_dwell_is_the_time_in_view(site, new_tab, pass_time):
    site.stock(12, summary=SUMMARY)
    tab = new_tab(**PHONE | {"viewport": {"width": 320, "height": 200}})
    stop_clock(tab.page)
    tab.open()
    card = tab.page.locator(".card").first

    def hide_for(milliseconds):
        set_hidden(tab.page, True)
        run_clock(tab.page, milliseconds)
        set_hidden(tab.page, False)

    for share, milliseconds in [(0.4, 5000), (0.6, 900), (0.4, 5000)]:
        scroll_to_show(card, share)
        run_clock(tab.page, milliseconds)
    scroll_to_show(card, 0.6)
    hide_for(5000)
    run_clock(tab.page, 900)
    assert logged_events() == []
    run_clock(tab.page, 400)
    assert eventually(lambda: logged_events("type", "position")) == [("impression", 1)]

    tab.follow(tab.headlines.first)
    assert "via=" not in tab.page.url
    pass_time(200_000)
    run_clock(tab.page, 2000)
    hide_for(60_000)
    eventually(lambda: len(logged_events()) >= 3)  # or the next report might overtake this one
    run_clock(tab.page, 40_000)
    tab.open("saved")
    eventually(lambda: len(logged_events()) >= 4)
    served = logged_pages()[0].request_id
    assert logged_events("type", "request_id", "position", "dwell_seconds")[1:] == [
        ("read", served, 1, None),
        ("read", served, 1, 2),
        ("read", served, 1, 42),
    ]


def test_presses_arrive_in_order_and_another_tab_catches_up_when_it_is_returned_to(site, new_tab):
    site.stock(1)
    tab, held = new_tab(**PHONE), []
    tab.open("articles/1")
    lit = tab.page.locator("[aria-pressed=true]")
    tab.page.route("**/react", lambda route: held.append(route), times=1)
    tab.button("Like").press("Enter")
    tab.button("Not interested").press("Enter")
    expect(tab.page.locator("[aria-busy]")).to_have_count(2)
    eventually(lambda: tab.page.evaluate("1") and held)[0].continue_()
    expect(lit).to_have_text(["Not interested"])
    assert logged_events("type")[1:] == [("like",), ("unlike",), ("dislike",)]

    fields = dict(tab.button("Save").evaluate("({ form }) => [...new FormData(form)]"))
    tab.page.request.post(f"{tab.home}react", form=fields | {"do": "like"})  # as in another tab
    set_hidden(tab.page, False)
    expect(lit).to_have_text(["Like"])

    # A press that still waits for an earlier one is sent as the page is left.
    tab.page.evaluate(
        "{ const own = fetch; fetch = () => ((fetch = own), new Promise(() => {})) } 0"
    )
    tab.button("Like").press("Enter")
    tab.button("Save").press("Enter")
    tab.open("sections")
    eventually(lambda: ("collect",) in logged_events("type"))


def test_reading_and_back_work_with_javascript_off(site, new_tab):
    site.stock(30, summary=SUMMARY, body="The whole text.")
    tab = new_tab(java_script_enabled=False)
    tab.open()
    first = tab.titles()
    tab.follow("More articles")
    second = tab.titles()
    assert len({*first, *second}) == 24
    tab.follow(second[5])
    tab.shows("The whole text.")
    tab.page.go_back()
    assert tab.titles() == second
    tab.page.go_back()
    assert tab.titles() == first


def test_the_first_page_is_under_100_000_bytes_and_all_from_this_site(site, new_tab):
    """With the longest headlines and summaries that cards show, in three bytes a character."""
    words = {"title": "闻" * 300, "summary": "新" * 300, "category": "市", "publisher": "The Paper"}
    site.stock(12, **words)
    tab = new_tab()
    tab.open()
    tab.page.evaluate("Promise.all([...document.fonts].map((font) => font.load()))")
    loaded = {r.url: len(r.body()) for r in tab.responses if r.request.method == "GET"}
    assert all(url.startswith(tab.home) for url in loaded)
    assert {url.rpartition(".")[2] for url in loaded} >= {"css", "js", "woff2"}
    assert sum(loaded.values()) < 100_000
