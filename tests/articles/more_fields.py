"""A pytest plugin that declares a field of each kind, before anything has read the declarations."""

import nh3

from newsrec.articles import fields
from newsrec.articles.fields import Field
from newsrec.files.columns import Table

fields.FIELDS += (
    Field("kicker", "text", max_length=20, on_card=True, label="Overline", help="Keep it short."),
    Field("tone", "choice", choices=("plain", "light"), default="plain", on_card=True),
    Field("towns", "list", max_length=3, on_card=True),
    Field("checked_at", "time", on_card=True),
    Field("series", "id", max_length=50, protects=True),
    Field("fact_box", "text", rows=4, normalise=nh3.clean),
)
fields.ARTICLES = Table("articles", fields.FIELDS)
