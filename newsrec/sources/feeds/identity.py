"""Says which article an entry is.

Neither a guid nor a link is enough. A guid outlasts a corrected link, but means something only
within its feed. A link is the same in all of a site's feeds, but several entries may share it.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

import orjson

from newsrec.articles.links import (
    absolute,
    are_related,
    canonical,
    comparable,
    is_within,
    site_of,
    without_tracking,
)
from newsrec.sources.feeds.entry import Entry, Feed


@dataclass(frozen=True)
class Identity:
    """An entry's `key` within its feed, and the `article_id` it gets when that key is new."""

    key: str
    article_id: str
    # Names the feed, if it isn't served by the site that it speaks of, and so may be anyone's.
    outside_feed: str
    has_own_link: bool


def identities(feed: Feed, origin: str) -> list[Identity]:
    """Returns the identity of each entry. `origin` tells this feed from all others."""
    guids = [_guid(entry) for entry in feed.entries]
    links = [entry.link and canonical(entry.link) for entry in feed.entries]
    titles = [entry.title or entry.summary or entry.body for entry in feed.entries]
    meanings = [
        link if _is_a_version(e) else t
        for e, link, t in zip(feed.entries, links, titles, strict=True)
    ]
    vague_guids = _shared(guids, zip(links, titles, strict=True))
    vague_links = _shared(links, meanings) | {feed.home and canonical(feed.home)}
    found = []
    for entry, guid, link, title in zip(feed.entries, guids, links, titles, strict=True):
        own_guid = "" if guid in vague_guids else guid
        own_link = "" if link in vague_links else link
        key = digest(origin, own_guid or own_link or (link, title, entry.published[:1]))
        site, host = _claimed_site(feed, entry)
        page = own_link and digest(f"{site} by {host}" if host else site, own_link)
        is_outside = host or (link and not are_related(site, site_of(entry.link)))
        outside_feed = digest(origin) if is_outside else ""
        found.append(Identity(key, f"feed-{page or key}", outside_feed, bool(own_link)))
    return found


def digest(*parts: object) -> str:
    return sha256(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)).hexdigest()[:24]


def _claimed_site(feed: Feed, entry: Entry) -> tuple[str, str]:
    """Returns the site that the entry claims to be from, and the feed's host if that differs.

    Any feed can name any site as its home, but no aggregator or impostor may replace an original.
    """
    claimed = site_of(feed.home or entry.link)
    host = site_of(feed.served_from) or claimed
    return claimed, "" if is_within(host, claimed) else host


def _is_a_version(entry: Entry) -> bool:
    """Says whether its guid is its link and a fragment, which is how some feeds number updates."""
    page, _, fragment = entry.guid.partition("#")
    is_numbered = entry.link and fragment and "#" not in entry.link
    return bool(is_numbered) and comparable(page) == canonical(entry.link)


def _guid(entry: Entry) -> str:
    url = absolute(entry.guid)
    return without_tracking(url).partition("://")[2] if url else entry.guid


def _shared(names: Iterable[str], meanings: Iterable[object]) -> set[str]:
    """Returns the names that stand for more than one thing."""
    seen = defaultdict(set)
    for name, meaning in zip(names, meanings, strict=True):
        seen[name].add(meaning)
    return {name for name, things in seen.items() if len(things) > 1}
