"""Fills the widgets of a publisher's page as one layout."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from redis import RedisError
from rest_framework.request import Request

from newsrec.engine import Module
from newsrec.pages.layouts import LayoutRequest, serve
from newsrec.text.language.tags import base_language
from newsrec.web.accept_language import asked_in
from newsrec.web.api.base import ready_site
from newsrec.web.api.modules import modules_in
from newsrec.web.user_agents import device_of, from_crawler
from newsrec.web.widget import host_page
from newsrec.web.widget.access import count_requests
from newsrec.web.widget.items import heading, items_of, texts_in
from newsrec.web.widget.serializers import MOST_PICKS
from newsrec_core.article import Article
from newsrec_core.query import Query

SURFACE = "widget"
MODULES_A_REQUEST = 4  # a larger layout counts as several requests, since it costs as much


class Asker(NamedTuple):
    """What is known of whoever asks. An answer that caches may share knows nothing."""

    reader_id: str = ""
    device: str | None = None
    languages: tuple[str, ...] = ()  # the browser's, which count if the page names none
    is_crawler: bool = False

    @classmethod
    def of(cls, request: Request, reader_id: str) -> "Asker":
        return cls(reader_id, device_of(request), asked_in(request), from_crawler(request))


class FilledPage(NamedTuple):
    request_id: str | None  # if it was logged
    modules: list[dict[str, Any]]
    degraded: bool


def fill(request: Request, page: Mapping[str, Any], asker: Asker) -> FilledPage:
    """Returns the page's `modules`, filled. Its own article is in none of them."""
    if page["modules"] == []:  # a page that shows no picks asks only whether its read is counted
        return FilledPage(None, [], degraded=False)
    site_cache = ready_site(request)
    own = host_page.article_or_note(request, page)
    asked = modules_in(page["modules"], request, partial(_related_to, request, own), MOST_PICKS)
    if more := (len(asked) - 1) // MODULES_A_REQUEST:
        with suppress(RedisError):
            count_requests(request, more)
    modules = [_for_widget(module, own, asker) for module in asked]
    locale = page.get("locale") or next(iter(asker.languages), "en")
    languages = (base_language(locale),) if page.get("locale") else asker.languages
    query = partial(Query, device=asker.device, surface=SURFACE, asked_in=languages)
    layout = serve(LayoutRequest(asker.reader_id, modules, query), site_cache)

    language = texts_in(locale)
    by_module = items_of(layout, asker.reader_id, language, site_cache)
    filled = [
        {
            "name": m.name,
            "list": m.list_name,
            "heading": heading(m.list_name, language),
            "items": its,
        }
        for m, its in zip(layout.modules, by_module, strict=True)
    ]
    request_id = layout.request_id if layout.is_logged else None
    ranking_failed = [m.list_name for m in layout.modules] != [m.list_name for m in modules]
    return FilledPage(request_id, filled, layout.degraded or ranking_failed)


def _related_to(request: Request, own: Article | None, article_id: str | None) -> Article | None:
    """Returns a related module's article: the one that it names, or else the page's own."""
    return host_page.article_on(request, {"article_id": article_id}) if article_id else own


def _for_widget(module: Module, own: Article | None, asker: Asker) -> Module:
    options = dict(module.options)
    options["surface"] = ":".join(filter(None, (SURFACE, options.get("surface"))))
    if own:
        options["exclude"] |= {own.id}
    has_no_article = module.list_name == "related" and module.article is None
    is_hot = has_no_article or (module.list_name == "recommended" and asker.is_crawler)
    return replace(module, list_name="hot" if is_hot else module.list_name, options=options)
