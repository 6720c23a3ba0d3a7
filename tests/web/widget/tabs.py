"""What tests do to a browser's tab, for the widget and the app alike."""

from axe_playwright_python.sync_playwright import Axe


def assert_accessible(tab):
    results = Axe().run(tab, options={"reporter": "no-passes"})
    assert results.violations_count == 0, f"{tab.url}\n{results.generate_report()}"


def paint(tab):
    tab.screenshot(clip={"x": 0, "y": 0, "width": 1, "height": 1})


def stop_clock(tab):
    tab.clock.install(time=0)
    tab.clock.pause_at(3600)


def run_clock(tab, milliseconds):
    paint(tab)  # so that the page knows what is in view
    tab.clock.run_for(milliseconds)


def scroll_to_show(element, share):
    """Until that much of it is above the window's lower edge."""
    scroll = """(element, share) => {
        const { top, height } = element.getBoundingClientRect();
        scrollBy(0, top + share * height - innerHeight);
    }"""
    element.evaluate(scroll, share)


def set_hidden(tab, hidden):
    """As when the visitor looks at another tab, which a headless browser can't do."""
    switch = """(hidden) => {
        const state = hidden ? "hidden" : "visible";
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        Object.defineProperty(document, "visibilityState", { value: state, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    tab.evaluate(switch, hidden)
