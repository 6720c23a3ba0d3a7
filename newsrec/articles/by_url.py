"""Finds articles by their URLs, however these are spelled."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from newsrec.articles import editions
from newsrec.articles.links import comparable
from newsrec.storage import articles
from newsrec.storage.mongo import Document, each_in

# A URL that more articles have is a section's or a placeholder, and tells none of them apart.
MOST_AT_A_URL = 20


def articles_at(urls: Iterable[str], bound: Collection[str] = ()) -> dict[str, Document]:
    """Returns the article at each of these URLs that has any, even a withdrawn one.

    Of several, one that is in the `bound` editions comes first.
    """

    def rank(document: Document) -> tuple[bool, bool, int]:
        return editions.may_see(bound, document.get("editions", ())), *precedence(document)

    forms = {url: comparable(url) for url in urls}
    found = all_at(forms.values())
    return {url: max(found[form], key=rank) for url, form in forms.items() if form in found}


def all_at(forms: Iterable[str | None], at_least: int = 1) -> dict[str | None, list[Document]]:
    """Returns the articles at each of these canonical URLs that has so many, but for home pages."""
    counted = {"$group": {"_id": "$canonical_url", "count": {"$sum": 1}}}
    enough = {"$match": {"count": {"$gte": at_least, "$lte": MOST_AT_A_URL}}}
    found: dict[str | None, list[Document]] = defaultdict(list)
    for among in each_in({form for form in forms if form and not form.endswith("/")}):
        taken = articles.collection().aggregate(
            [{"$match": {"canonical_url": among}}, counted, enough]
        )
        for document in articles.having("canonical_url", [each["_id"] for each in taken]):
            found[document["canonical_url"]].append(document)
    return dict(found)


def precedence(document: Document) -> tuple[bool, int]:
    """Returns the key by which, of several articles at one URL, the greatest is the page's."""
    return "withdrawn_at" not in document, document["published_at"]
