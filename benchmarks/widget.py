"""How long a visitor waits for the widget's picks, in Chromium, on a second origin.

python -m benchmarks.widget ARTICLES [--visits 30] [--latency 0 100]

ARTICLES is a file that `newsrec import articles` reads. The time runs from the start of navigation
to the frame after the picks were added, so it includes the host page itself.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from tests.support.processes import Installation
from tests.web.widget.hosting import Paper, serving

TIMER = """
window.shownAt = new Promise((resolve) => {
  const look = () => {
    const isShown = document.querySelector(".newsrec")?.shadowRoot?.querySelector("li");
    if (isShown) setTimeout(() => resolve(performance.now()));
    else requestAnimationFrame(look);
  };
  look();
});
"""
PAGE_PAINTED = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"


def new_tab(browser: Browser, latency_ms: int) -> Page:
    """Opens a tab with an empty cache and no stored pass."""
    tab = browser.new_page()
    tab.add_init_script(TIMER)
    network = tab.context.new_cdp_session(tab)
    network.send("Network.enable")
    unthrottled = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", {**unthrottled, "latency": latency_ms})
    return tab


def visit(tab: Page, url: str) -> tuple[float, float]:
    """Opens the page, and returns when the picks showed and when the host page first did."""
    tab.goto(url)
    picks = tab.wait_for_function("shownAt").json_value()
    return picks, tab.wait_for_function(PAGE_PAINTED).json_value()


def measure(browser: Browser, url: str, visits: int, latency_ms: int) -> None:
    times = []
    for _ in range(visits):
        with new_tab(browser, latency_ms) as tab:
            times.append([visit(tab, url), visit(tab, url)])
    for label, (picks, page) in zip(
        ("first", "later"), np.transpose(times, (1, 2, 0)), strict=True
    ):
        median, p95 = np.percentile(picks, [50, 95])
        print(
            f"{latency_ms:4} ms a request, {url.rpartition('/')[2]:10}{label} page: "
            f"median {median:.0f} ms, p95 {p95:.0f} ms; host page {np.median(page):.0f} ms",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--visits", type=int, default=30)
    parser.add_argument("--latency", type=int, nargs="+", default=[0, 100], help="in ms")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="newsrec-benchmark-") as home:
        site = Installation(Path(home))
        site.run("import", "articles", options.articles)
        with site.up() as running, sync_playwright() as playwright:
            paper = Paper(running.url)
            with serving(paper) as host:
                site.environment["NEWSREC_PUBLIC_URL"] = running.url
                public = ("--role", "public", "--origin", host.origin, "--visitor-rate-limit", 5000)
                line = site.run("key", "create", "benchmark", *public).stdout.splitlines()[0]
                paper.add_page("/anonymous", line)
                paper.add_page("/consented", line.replace(" async", " async data-consent=granted"))
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                for latency_ms in options.latency:
                    for path in ("/anonymous", "/consented"):
                        measure(browser, host.origin + path, options.visits, latency_ms)
            print("\nWhat the site printed:")


if __name__ == "__main__":
    main()
