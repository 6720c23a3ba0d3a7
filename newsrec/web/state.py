"""How a view gets at the state of its web process, and waits for the others to refresh theirs."""

from contextlib import suppress

from django.http import HttpRequest
from redis import RedisError

from newsrec.pages.site_cache import SiteCache
from newsrec.pages.web_state import WebState
from newsrec.storage import refresh_barrier

ENVIRON_KEY = "newsrec.state"


def state_of(request: HttpRequest) -> WebState:
    state: WebState = request.META[ENVIRON_KEY]
    return state


def site_cache_of(request: HttpRequest) -> SiteCache:
    return state_of(request).site_cache


def wait_for_refresh() -> None:
    """Waits until every web process has seen a write, so that the editor's next page has it."""
    with suppress(RedisError):
        refresh_barrier.wait_for_refresh()
