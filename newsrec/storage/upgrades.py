"""Brings MongoDB's documents from an earlier format. An upgrade that is cut short can run again."""

from newsrec.articles.cards import excerpt_of
from newsrec.parts import in_parts
from newsrec.search import index
from newsrec.storage import articles


def upgrade(stored_format: int) -> None:
    if stored_format < 2:
        _add_excerpts_and_search_terms()


def _add_excerpts_and_search_terms() -> None:
    for part in in_parts(articles.collection().find().sort("_id"), 500):
        index.put(part)
        articles.derive({each["number"]: {"excerpt": excerpt_of(each)} for each in part})
