"""Articles' cards as a frame, with a column for each field."""

from collections.abc import Callable, Iterable

import orjson
import polars as pl

from newsrec.articles.cards import CARD_FIELDS, Card
from newsrec.articles.mail_cards import mail_card
from newsrec.pages.batch_site import OfflineSite
from newsrec.storage.mongo import Document

# A field's column has its name, but for the id. Times are text, as on a card.
_COLUMN_OF = {field.name: field.name for field in CARD_FIELDS} | {"id": "article_id"}
CARD_COLUMNS = tuple(_COLUMN_OF.values())
_NUMBERS = {"integer": pl.Int64, "number": pl.Float64}
_SCHEMA = {_COLUMN_OF[field.name]: _NUMBERS.get(field.kind, pl.String) for field in CARD_FIELDS}


def with_cards(picks: pl.DataFrame, site: OfflineSite, *, for_mail: bool = False) -> pl.DataFrame:
    """Returns the picks with their articles' `CARD_COLUMNS`, as on a card or as in a mail."""
    fields_of: Callable[[Card, int], Document] = mail_card if for_mail else _as_given
    rows = [
        (number, *_cells(fields_of(site.site_cache.cards[number], number)))
        for number in picks["article"].unique().to_list()
    ]
    cards = pl.DataFrame(rows, {"article": pl.Int32, **_SCHEMA}, orient="row")
    return picks.join(cards, "article", maintain_order="left")


def _as_given(card: Card, _: int) -> Document:
    return card.fields()


def _cells(fields: Document) -> Iterable[object]:
    values = (fields[name] for name in _COLUMN_OF)
    return (orjson.dumps(v).decode() if isinstance(v, dict | list) else v for v in values)
