"""The options of `export recommendations`. Its filters go through the parser of a page's."""

from argparse import ArgumentParser
from functools import partial
from typing import TYPE_CHECKING, Any

from django.http import QueryDict

from newsrec.base.errors import UserError

if TYPE_CHECKING:
    from newsrec.exports.export import Export
    from newsrec.exports.export_formats import ExportFormat

FORMS = ("lists", "long", "wide", "analytics", "audiences")


def add_to(parser: ArgumentParser) -> None:
    from newsrec.web.api.options import FILTERS

    group = parser.add_argument_group("recommendations")
    group.add_argument("--by", choices=("pipeline", "rules", "als"), default="pipeline")
    group.add_argument("--top", type=int, default=5, metavar="N", help="For each reader (5).")
    group.add_argument("--form", choices=FORMS, default="lists")
    group.add_argument("--fields", metavar="NAMES", help="Of each card, for wide: title,url.")
    group.add_argument("--segment", default="", help="Only the readers of this segment.")
    group.add_argument("--stream-id", metavar="ID", help="Of the web stream, for analytics.")
    group.add_argument("--record", action="store_true", help="Record the picks as sent.")
    group.add_argument("--feeds", action="store_true", help="Add each reader's feeds' addresses.")
    group = parser.add_argument_group("filters of recommendations")
    for each in FILTERS:
        about = str(each.description)
        group.add_argument(_flag(each.name), action="append", metavar="X", help=about)


def refuse_for(kind: str, options: dict[str, Any]) -> None:
    """Refuses the options that an export of another kind would seem to have obeyed."""
    names = [*_filters_in(options), *(n for n in ("fields", "record", "feeds") if options[n])]
    if names:
        raise UserError(f"{_flag(names[0])} is for recommendations, not for {kind}.")


def export_from(options: dict[str, Any]) -> "Export":
    from newsrec.exports.export import Export
    from newsrec.exports.export_formats import MOST_PROPERTIES
    from newsrec.exports.recommenders import MOST_PICKS
    from newsrec.web.api.options import PAGE_LIMIT

    form, top, given = options["form"], options["top"], _filters_in(options)
    most = PAGE_LIMIT if form == "wide" or options["feeds"] else MOST_PICKS
    most = MOST_PROPERTIES if form == "analytics" else most
    if not 1 <= top <= most:
        raise UserError(f"--top must be from 1 to {most}.")
    if form in ("analytics", "audiences") and (options["record"] or options["feeds"]):
        raise UserError("--record and --feeds need --form lists, long or wide.")
    filters = _parsed(given)
    given["limit"] = str(top)
    return Export(
        by=options["by"],
        top=top,
        form=_form(form, top, options["fields"], options["stream_id"]),
        for_mail=form == "wide",
        segment=options["segment"],
        filters=filters,
        record=options["record"],
        feed_query=given.urlencode() if options["feeds"] else None,
    )


def _form(name: str, top: int, fields: str | None, stream_id: str | None) -> "ExportFormat":
    from newsrec.exports import export_formats
    from newsrec.exports.card_columns import CARD_COLUMNS

    if name == "analytics" and not stream_id:
        raise UserError("Analytics matches a client id within a web stream, so give --stream-id.")
    if name != "wide" and fields is not None:
        raise UserError("--fields is for --form wide.")
    chosen = CARD_COLUMNS if fields is None else [each.strip() for each in fields.split(",")]
    if not set(chosen).issubset(CARD_COLUMNS):
        raise UserError(f"--fields must be among {', '.join(CARD_COLUMNS)}.")
    formats: dict[str, ExportFormat] = {
        "lists": export_formats.lists,
        "long": export_formats.long,
        "wide": partial(export_formats.wide, top=top, fields=chosen),
        "analytics": partial(export_formats.analytics, top=top, stream_id=stream_id or ""),
        "audiences": export_formats.audiences,
    }
    return formats[name]


def _filters_in(options: dict[str, Any]) -> QueryDict:
    from newsrec.web.api.options import FILTERS

    given = QueryDict(mutable=True)
    for each in FILTERS:
        if options[each.name]:
            given.setlist(each.name, options[each.name])
    return given


def _parsed(given: QueryDict) -> dict[str, Any]:
    """Returns the filters as keyword arguments for a `Query`."""
    from rest_framework.exceptions import ValidationError

    from newsrec.web.api import options
    from newsrec.web.api.known_options import check_options

    try:
        check_options(given, {each.name: bool(each.many) for each in options.FILTERS})
        selection = options.selection_in(given, options.PAGE_LIMIT, frozenset())
    except ValidationError as error:
        faults: Any = error.detail
        [(name, [fault])] = faults.items()
        raise UserError(f"{_flag(name)} {fault}.") from None
    return {name: value for name, value in selection.items() if name != "limit"}


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
