"""Finds the article that a feed's new entry is, if it came before another way or at another URL."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from difflib import SequenceMatcher

from newsrec.articles import by_url, twins
from newsrec.articles.links import comparable, site_of
from newsrec.sources.feeds.rows import Row
from newsrec.storage import articles
from newsrec.storage.mongo import Document

_SERIAL = re.compile(r"(?<!\d)(?!(?:19|20)\d\d(?:\d{4})?(?!\d))\d{4,}")  # no year and no date
_ALIKE = 0.8  # of two headlines, of which one corrects the other
_COMPARED = ["canonical_url", "published_at", "summary", "title"]


def earlier_articles(
    rows: Mapping[str, Row],
    guids: Mapping[str, str],
    listed: Collection[str | None],
    bound: Collection[str],
) -> dict[str, Document]:
    """Returns the stored article of each entry that has one, by its key, as `rows` and `guids` are.

    `listed` has the canonical form of every link in the feed, and `bound` the feed's editions.
    """
    urls = {key: str(row["url"]) for key, row in rows.items() if "url" in row}
    at_url = by_url.articles_at(urls.values(), bound)
    posts = {each["guid"]: each for each in articles.having("guid", map(guids.__getitem__, rows))}
    found = {key: at_url[url] for key, url in urls.items() if url in at_url}
    found |= {key: posts[guids[key]] for key in rows if guids[key] in posts}
    found |= _at_paths({key: rows[key] for key in urls.keys() - found.keys()})
    return found | _moved({key: rows[key] for key in urls.keys() - found.keys()}, listed)


def _at_paths(rows: Mapping[str, Row]) -> dict[str, Document]:
    """Returns the articles whose `url` is only a path. Any site may have it, so headlines count."""
    urls = {key: str(row["url"]) for key, row in rows.items()}
    paths = {k: f.removeprefix(site_of(url)) for k, url in urls.items() if (f := comparable(url))}
    there = by_url.all_at(paths.values())
    return {
        key: document
        for key, path in paths.items()
        for document in there.get(path, ())
        if twins.have_one_headline(rows[key], document)
    }


def _moved(rows: Mapping[str, Row], listed: Collection[str | None]) -> dict[str, Document]:
    """Returns the articles whose URL has changed, as it does when a slug is corrected."""
    times = {
        row["published_at"] for row in rows.values() if row.keys() >= {"published_at", "summary"}
    }
    alike = defaultdict(list)
    for each in articles.having("published_at", times, _COMPARED):
        if each.keys() >= set(_COMPARED) and each["canonical_url"] not in listed:
            alike[each["published_at"], each["summary"]].append(each)
    ids = {}
    for key, row in rows.items():
        candidates = alike.get((row.get("published_at"), row.get("summary")), ())
        if len(candidates) == 1 and _has_moved(candidates[0], row):
            ids[key] = candidates[0]["_id"]
    stored = articles.by_id(ids.values())
    return {key: stored[id] for key, id in ids.items() if id in stored}


def _has_moved(document: Document, row: Row) -> bool:
    site, _, path = document["canonical_url"].partition("/")
    new_site, _, new_path = (comparable(str(row["url"])) or "").partition("/")
    if site != new_site:
        return False
    if any(serials := [_SERIAL.findall(each) for each in (path, new_path)]):
        return serials[0] == serials[1]
    old, new = document["title"], str(row["title"])
    has_same_figures = re.findall(r"\d+", old) == re.findall(r"\d+", new)
    return has_same_figures and SequenceMatcher(None, old, new).ratio() >= _ALIKE
