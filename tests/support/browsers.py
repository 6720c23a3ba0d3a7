"""Chromium, started once for all the tests of a worker that want the same options."""

import asyncio
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import pytest
from django.db import connections
from playwright.sync_api import Browser, expect, sync_playwright

# For each new window, these start processes that no test uses: the address bar's, and a spare.
_NEEDLESS = (
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"),
    "SpareRendererForSitePerProcess",
)


class Browsers:
    """Playwright leaves its event loop running in this thread, so that is hidden between uses."""

    def __init__(self, program: str) -> None:
        self._program, self._launched = program, dict[str, Browser]()
        expect.set_options(timeout=30_000)  # as long as an action waits, for a busy machine
        self._playwright = sync_playwright().start()
        self._loop = asyncio.get_running_loop()
        asyncio._set_running_loop(None)

    @contextmanager
    def lent(self, options: dict[str, Any]) -> Iterator[Browser]:
        """Yields a browser with no tabs. Cookies and caches go with each tab's own context."""
        with self._in_the_loop():
            if (name := repr(options)) not in self._launched:
                args = [*self._switches, *options.get("args", ())]
                self._launched[name] = self._launch(**options | {"args": args})
            yield self._launched[name]
            for context in self._launched[name].contexts:
                context.close()

    def close(self) -> None:
        with self._in_the_loop():
            for browser in self._launched.values():
                browser.close()
            self._playwright.stop()

    def _launch(self, **options: Any) -> Browser:
        return self._playwright.chromium.launch(executable_path=self._program, **options)

    @cached_property
    def _switches(self) -> list[str]:
        """Only the last list of disabled features counts, so ours has to repeat Playwright's."""
        with self._launch() as browser:
            command = browser.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
        disabled = [*re.findall(r"--disable-features=(\S+)", command), *_NEEDLESS]
        return [f"--disable-features={','.join(disabled)}", "--disable-gpu"]

    @contextmanager
    def _in_the_loop(self) -> Iterator[None]:
        # Under an event loop Django refuses to query, and loses sight of the test's connection.
        by_thread = threading.local()
        by_thread.default = connections["default"]
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
            patch.setattr(connections, "_connections", by_thread)
            asyncio._set_running_loop(self._loop)
            try:
                yield
            finally:
                asyncio._set_running_loop(None)
