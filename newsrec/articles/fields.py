"""An article's fields. Files, the API, the desk's form, holds and the card all follow from them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import orjson

from newsrec.base import picture_addresses
from newsrec.base.time import format_time
from newsrec.files.columns import ID_LENGTH, LABEL_LENGTH, URL_LENGTH, Column, Table

MOST_EDITIONS = 50


@dataclass(frozen=True, kw_only=True)
class Field(Column):
    """A column of articles, with how the API, cards and the desk treat it."""

    default: str | None = None  # what the API and cards give if it is empty; it isn't stored
    on_card: bool = False
    # It keeps an article from readers, so leaving it out, or its cell empty, doesn't clear it.
    protects: bool = False
    on_form: bool = True
    label: str = ""  # if not its name
    help: str = ""
    rows: int = 1
    choice_labels: tuple[str, ...] = ()  # if not the choices themselves

    def json_value(self, document: Mapping[str, Any]) -> object:
        """Returns an article's value of this field, as the API and cards give it."""
        value = document.get(self.name, self.default)
        if value is None:
            return [] if self.kind == "list" else None
        if self.kind == "time":
            return format_time(value)
        if self.name == "image_url":
            return picture_addresses.absolute(value)
        return orjson.Fragment(value) if self.kind == "json" else value


# Exports, the API and cards keep this order.
FIELDS = (
    Field("id", "id", required=True, max_length=ID_LENGTH, on_card=True,
          help="Left empty, one is made."),
    Field("title", "text", required=True, max_length=1_000, on_card=True, label="Headline"),
    Field("body", "text", max_length=1_000_000, trim=False,
          rows=16, help="Shift+Enter breaks a line. Pictures in pasted text are left out."),
    Field("summary", "text", max_length=10_000, on_card=True, rows=3),
    Field("url", "url", max_length=URL_LENGTH, on_card=True, label="Address"),
    Field("image_url", "url", max_length=URL_LENGTH, on_card=True, label="Picture’s address"),
    Field("category", "text", max_length=LABEL_LENGTH, is_name=True, on_card=True, label="Section"),
    Field("publisher", "text", max_length=LABEL_LENGTH, is_name=True, on_card=True),
    Field("author", "text", max_length=1_000, is_name=True, on_card=True),
    Field("keywords", "list", max_length=200, is_name=True,
          help="One a line. Left empty, they are found in the text."),
    Field("tags", "list", max_length=200, is_name=True, help="One a line."),
    Field("language", "text", max_length=35, on_card=True, help="Such as en or zh-Hans."),
    Field("score", "number", help="Your own measure of its weight, if any."),
    Field("published_at", "time", on_card=True,
          label="Published", help="A time to come schedules it. Empty is now."),
    Field("expires_at", "time", is_end=True, label="Expires"),
    Field("withdrawn_at", "time", is_end=True, protects=True, on_form=False, label="Withdrawal"),
    Field("extra", "json", max_length=4096, default="{}", on_card=True,
          rows=2, help="JSON that is passed on to cards."),
    Field("access", "choice", choices=("free", "paywall"), protects=True, on_card=True,
          choice_labels=("Free", "Behind a paywall")),
    Field("correction", "text", max_length=2_000, is_notice=True, rows=2,
          help="A new note is shown on the article, and once to each reader who read it before."),
    Field("retraction", "text", max_length=2_000, is_notice=True, protects=True, rows=2,
          help="A note here takes it off every list. Its own page stays, to say so."),
    Field("kind", "choice", choices=("news", "live", "evergreen", "sponsored"), default="news",
          on_card=True,
          help="A live article returns to its readers when it is updated. An evergreen one is "
               "recommended however old it is. A sponsored one shows only where it is asked for."),
    Field("story", "id", max_length=ID_LENGTH,
          help="Your own id for a running story. Left empty, its story is found from the text."),
    Field("updated_at", "time", on_card=True,
          label="Updated", help="When it last changed in a way that readers should know of."),
    Field("body_html", "text", max_length=1_000_000, on_form=False, label="Links and emphasis"),
    Field("editions", "list", max_length=MOST_EDITIONS, is_name=True, protects=True,
          help="The titles or sites that it belongs to, one a line. Left empty, it is in all."),
    Field("image_alt", "text", max_length=2_000, on_card=True, label="Alt text",
          help="What the picture shows, for readers who can’t see it."),
)  # fmt: skip
ARTICLES = Table("articles", FIELDS)
