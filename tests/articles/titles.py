"""Keys that are bound to editions."""

import copy

import httpx

from newsrec.storage import articles


def bound_to(site, *editions, role="admin"):
    """Returns the site as a key of these editions has it."""
    options = [word for name in editions for word in ("--edition", name)]
    key = site.run("key", "create", "-".join(editions), "--role", role, *options).strip()
    theirs = copy.copy(site)
    theirs.http = httpx.Client(
        transport=site.http._transport,
        base_url=site.http.base_url,
        headers={"Authorization": f"Bearer {key}"},
        event_hooks=site.http.event_hooks,
    )
    return theirs


def editions_by_title():
    found = articles.collection().find(articles.NO_STUB)
    return {each["title"]: each.get("editions") for each in found}
