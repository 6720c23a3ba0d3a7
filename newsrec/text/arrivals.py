"""Analyses a site's past articles as if each had just arrived."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

from newsrec.text.analysis import analyse
from newsrec.text.collection import Collection
from newsrec.text.copies.sets import CopySets
from newsrec.text.copies.sketch import sketch
from newsrec.text.document import Document, text_of


def analysed_on_arrival(articles: Iterable[Mapping[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yields each article with its `copy_of` and `analysis`, which depend on no later article."""
    collection, copy_sets = Collection(), CopySets()
    in_order = sorted(articles, key=itemgetter("published_at", "number"))
    for _, together in groupby(in_order, itemgetter("published_at")):
        arriving = [
            {**fields, "copy_of": copy_sets.add(fields["number"], sketch(*text_of(fields)))}
            for fields in together
        ]
        if documents := [each for each in map(Document.of, arriving) if each.terms]:
            collection.put(documents)
            collection.give_stories(arriving)
        for fields in arriving:
            if fields["number"] in collection.documents:
                fields["analysis"] = analyse(collection, fields["number"])
            yield fields
