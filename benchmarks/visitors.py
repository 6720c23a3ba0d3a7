"""Visitors of the app, for benchmarks that ask for its pages."""

import html
import re

import httpx

from benchmarks.loaded import Loaded

_READS = (0, 1, 0, 3, 0, 8)  # of each visitor in turn
_ARTICLE_LINK = re.compile(r'href="([^"]*/articles/\d+[^"]*)"')


def cookies(site: Loaded, count: int) -> list[str]:
    """Returns the Cookie headers of new visitors who have opened the front page.

    Every other one has gone on to read some of its articles.
    """
    with httpx.Client(base_url=site.running.url, timeout=60) as browser:
        return [visit(browser, _READS[place % len(_READS)]) for place in range(count)]


def visit(browser: httpx.Client, reads: int) -> str:
    """Makes a first visit with that many reads, and returns the browser's Cookie header."""
    browser.cookies.clear()
    front = browser.get("/").raise_for_status()
    browser.get("/cookie-check").raise_for_status()
    for link in _ARTICLE_LINK.findall(front.text)[:reads]:
        browser.get(html.unescape(link)).raise_for_status()
    return cookie_header(browser)


def cookie_header(browser: httpx.Client) -> str:
    return "; ".join(f"{name}={value}" for name, value in browser.cookies.items())
