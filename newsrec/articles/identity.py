"""Says which article each row is, by its id, its CMS's guid or its URL. It writes nothing."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from newsrec.articles import by_url, editions, twins
from newsrec.articles.changes import Row
from newsrec.articles.links import comparable
from newsrec.articles.twins import Origin
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec_core.time import NEVER

_UNREAD_TITLE = '{"rendered":'  # as version 0.1 stored WordPress's


class Placement(NamedTuple):
    ids: list[str]  # of the article that each row goes to
    # Those that exist, by that id. One whose `_id` is another is a twin, which is to take the id.
    stored: dict[str, Document]

    def chosen(self, rows: Sequence[Row]) -> dict[str, Row]:
        """Returns the row that counts for each article: the last with its own id, or the last."""
        last = dict(pairs := list(zip(self.ids, rows, strict=True)))
        return last | {id: row for id, row in pairs if row.get("id") == id}


def place(rows: Sequence[Row], now: int, bound: Collection[str] = ()) -> Placement:
    """Returns the article that each row goes to.

    A row with a `guid` is a CMS's post, whose `id` is used only if no other site's post has it.
    A row without an `id` is a web page, and goes to the article at its `url`.
    A URL never leads to an article that isn't the `bound` editions' own, or the row's.
    """
    finder = _Finder(rows, now, bound)
    # A draft may have the URL of a published row, which has the better claim to a twin.
    order = sorted(range(len(rows)), key=lambda n: _is_unpublished(rows[n]))
    ids = {n: finder.id_for(rows[n]) for n in order}
    return Placement([ids[n] for n in range(len(rows))], finder.stored)


class _Finder:
    def __init__(self, rows: Sequence[Row], now: int, bound: Collection[str]) -> None:
        self.stored: dict[str, Document] = {}
        self._now, self._bound = now, bound
        self._by_id = articles.by_id(row["id"] for row in rows if "id" in row)
        guids = (row["guid"] for row in rows if "guid" in row)
        self._by_guid = defaultdict(list)
        for each in articles.having("guid", guids):
            self._by_guid[each["guid"]].append(each)
        unknown = (row for row in rows if "guid" in row or row.get("id") not in self._by_id)
        self._at_url = by_url.all_at(comparable(row.get("url")) for row in unknown)
        self._id_of: dict[int, str] = {}  # by number, for the articles that rows have gone to
        self._posts: dict[tuple[str, str], str] = {}  # the ids that posts have gone to
        self._post_ids: set[str] = set()

    def id_for(self, row: Row) -> str:
        if "guid" in row:
            if (post := (row["guid"], row["id"])) not in self._posts:
                self._posts[post] = self._of_post(row)
                self._post_ids.add(self._posts[post])
            return self._posts[post]
        if "id" not in row:
            return self._of_page(row["url"])
        if document := self._by_id.get(row["id"]):
            return self._taken(document)
        return self._of_new(row, row["id"])

    def _of_post(self, row: Row) -> str:
        namesake = self._by_id.get(row["id"])
        # A post that is cloned may keep its guid, and one that moves to a new site may lose its id.
        for each in self._by_guid.get(row["guid"], ()):
            if each["post_id"] == row["id"] or _is_at(each, row.get("url")):
                return self._taken(each)
        is_open = namesake and namesake["_id"] not in self._post_ids
        if namesake and is_open and self._may_take(row, namesake) and _is_same_post(row, namesake):
            return self._taken(namesake)
        others = [each for each in self._unclaimed_at(row) if "guid" not in each]
        named = [each for each in others if Origin.of(each) is Origin.PUBLISHER]
        if named[1:]:
            named = [each for each in named if twins.have_one_headline(dict(row), each)]
        if named:
            return self._taken(named[0])
        is_free = not namesake and row["id"] not in self._post_ids
        return self._of_new(
            row, row["id"] if is_free else f"{row['id']}-{_digest(row['guid'])[:8]}"
        )

    def _of_page(self, url: str) -> str:
        if there := self._at_url.get(form := comparable(url)):
            return self._taken(max(there, key=by_url.precedence))
        # The article that was once at this URL may have moved, and kept its id.
        for attempt in count():
            document = articles.get(made := f"page-{_digest(f'{attempt} {form}')}")
            if not document or document.get("canonical_url") == form:
                break
        return self._taken(document) if document else made

    def _of_new(self, row: Row, article_id: str) -> str:
        """Returns the id for a row that has a new one, and claims any lesser twin of it."""
        if not (there := self._unclaimed_at(row)):
            return article_id
        new = {**row, "_id": article_id, "number": NEVER}
        new["published_at"] = row.get("published_at") or self._now
        found = next(each for each in twins.sets_among([new, *there]) if new in each)
        if not (others := [each for each in found if each is not new]):
            return article_id
        if _is_unpublished(row):
            is_ours = Origin.of(others[0]) < Origin.PUBLISHER
            return self._taken(others[0]) if is_ours else article_id
        # A lesser twin mustn't write over the article, so it is stored apart and then joined.
        return self._taken(others[0], article_id) if found[0] is new else article_id

    def _unclaimed_at(self, row: Row) -> list[Document]:
        there = self._at_url.get(comparable(row.get("url")), []) if self._at_url else []
        return [
            each
            for each in there
            if each["number"] not in self._id_of and self._may_take(row, each)
        ]

    def _may_take(self, row: Row, document: Document) -> bool:
        owners = editions.owners_of(document)
        is_rows = not owners or editions.may_change(row.get("editions") or (), owners)
        return is_rows and editions.may_change(self._bound, owners)

    def _taken(self, document: Document, new_id: str | None = None) -> str:
        article_id = self._id_of.setdefault(document["number"], new_id or document["_id"])
        self.stored[article_id] = document
        return article_id


def _is_same_post(row: Row, namesake: Document) -> bool:
    """Says whether an article that has a post's id, but came without a guid, is that post."""
    if "guid" in namesake:
        return False
    forms = namesake.get("canonical_url") or "", comparable(row.get("url") or row["guid"]) or ""
    sites = {form.partition("/")[0] for form in forms if "/" in form} - {""}
    return len(sites) < 2 and (
        "title" not in row
        or _is_at(namesake, row.get("url"))
        or row.get("published_at") == namesake["published_at"]
        or twins.have_one_headline(dict(row), namesake)
        or namesake["title"].startswith(_UNREAD_TITLE)
    )


def _is_at(document: Document, url: str | None) -> bool:
    return bool(url) and document.get("canonical_url") == comparable(url)


def _is_unpublished(row: Row) -> bool:
    return row.get("status") == "unpublished"


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:24]
