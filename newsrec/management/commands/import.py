from collections import Counter
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson
from django.core.management.base import CommandParser

from newsrec.audit.entries import COMMAND_LINE, Kind
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.base.outcome import Outcome
from newsrec.files.columns import HITS, Table
from newsrec.files.gzipped import inner_suffix
from newsrec.management.base import HomeCommand
from newsrec.management.files import add_reading_arguments, time_option
from newsrec.management.progress import progress_bar, say

if TYPE_CHECKING:
    from newsrec.sources.hits.importing import Hits

KINDS = ("articles", "events", "readers", "follows", "relevances", "hits", "feed", "page")
OF_ARTICLES = ("articles", "feed", "page")
UNMATCHED_LISTED = 100


class Command(HomeCommand):
    help = "Import articles, events, readers, follows, relevances, hits, feeds or web pages."

    def may_make_site(self, options: dict[str, Any]) -> bool:
        return True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=KINDS)
        parser.add_argument("files", nargs="+", metavar="FILE", help="A feed or page may be a URL.")
        parser.add_argument("--json", action="store_true", help="Print the counts as JSON.")
        parser.add_argument("--as-of", metavar="TIME", help="Move all times so that this is now.")
        add = partial(parser.add_argument, action="append", default=[])
        add("--map", metavar="THEIRS=OURS", help="Read the file's column as one of newsrec's.")
        add("--set", metavar="COLUMN=VALUE", help="Give every row this value.")
        parser.add_argument("--header", metavar="NAME,...", help="For a file that has none.")
        parser.add_argument(
            "--site", default="", metavar="URL", help="Of a Ghost export, which doesn't hold it."
        )
        add_reading_arguments(parser)

    def handle(self, *, kind: str, files: list[str], **options: Any) -> None:
        from newsrec.articles import backlog
        from newsrec.imports import from_files

        table = _table(kind, files, options)
        with (
            from_files.stream_alongside(map(Path, files if kind == "events" else ())),
            backlog.left_for_now() if kind == "articles" else nullcontext(),
        ):
            self._import(kind, table, files, options)

    def _import(self, kind: str, table: Table, files: list[str], options: dict[str, Any]) -> None:
        from newsrec.imports import from_files
        from newsrec.sources.hits.importing import Hits

        as_of, zone = options["as_of"], options["timezone"]
        shift = None if as_of is None else clock.now() - time_option("--as-of", as_of, zone)
        outcome, failures, hits = Outcome(), [], Hits()
        for place in files:
            try:
                outcome += _load(kind, table, place, shift, hits, options)
            except UserError as error:
                failures.append(str(error))
        if len(failures) < len(files):
            unmatched = {}
            if kind == "hits":
                outcome += hits.store(shift, say)
                unmatched = {"unmatched": hits.unmatched.total()}
                _list_unmatched(hits.unmatched)
            with progress_bar("updating pages") as report:
                from_files.settle(kind, report)
            counts = outcome.counts() | unmatched
            if outcome.added or outcome.updated:
                audited = Kind.ARTICLE if kind in OF_ARTICLES else Kind.READER
                COMMAND_LINE.did("imported", audited, f"data ({kind})", after=counts)
            words = ", ".join(f"{count:,} {name}" for name, count in counts.items())
            self.stdout.write(orjson.dumps(counts).decode() if options["json"] else words)
        if outcome.rejected:
            failures.append(f"Rows rejected: {outcome.rejected:,}. All others were imported.")
        if failures:
            raise UserError("\n".join(failures))


def _table(kind: str, files: list[str], options: dict[str, Any]) -> Table:
    """Returns the columns of this kind of import, with what the options say of them."""
    from newsrec.articles import statuses
    from newsrec.articles.fields import ARTICLES
    from newsrec.files.options import mapped
    from newsrec.files.times import zone_option
    from newsrec.imports.from_files import TABLES

    maps, header = options["map"], options["header"]
    if kind in ("feed", "page") and (maps or header):
        option = "--map" if maps else "--header"
        raise UserError(f"A {kind} has no columns for {option} to name. It does take --set.")
    if options["site"] and kind != "articles":
        raise UserError("--site is for `import articles`, with Ghost's export.")
    table = HITS if kind == "hits" else TABLES.get(kind, ARTICLES)
    is_one_row = kind == "page" and len(files) == 1
    zone = zone_option(options["timezone"])
    table = mapped(table, maps, options["set"], header, zone=zone, is_one_row=is_one_row)
    try:
        statuses.with_status({}, table.mapping.values)
    except statuses.UnknownStatus as error:
        raise UserError(f"--set {error}.") from None
    return table


def _load(
    kind: str, table: Table, place: str, shift: int | None, hits: "Hits", options: dict[str, Any]
) -> Outcome:
    from newsrec.imports.from_files import load_file

    path, values = Path(place), table.mapping.values
    zone, encoding, site = options["timezone"], options["encoding"], options["site"]
    with progress_bar(path.name) as report:
        if kind == "feed":
            from newsrec.imports.from_feeds import load_feed

            return load_feed(place, zone, encoding, shift, say, values, report)
        if kind == "page":
            from newsrec.imports.from_pages import load_page

            return load_page(place, zone, encoding, shift, values, say)
        if kind == "hits":
            return hits.read(path, table, zone, encoding, report, say)
        if kind == "articles" and not _is_said_to_be_a_table(table):
            from newsrec.imports.from_cms import load_posts

            posts = load_posts(path, zone, shift, values, report, say, encoding=encoding, site=site)
            if posts is not None:
                return posts
        if site:
            raise UserError(f"{path}: --site is for Ghost's export, and this is read as a table.")
        if kind == "articles" and inner_suffix(path) == ".xml" and path.is_file():
            raise UserError(
                f"{path}: the only XML read as articles is WordPress's export, whole, and without "
                "--map, --header or a status in --set. For a feed or a sitemap, use `import feed`."
            )
        return load_file(table, path, zone, encoding, shift, report, say)


def _is_said_to_be_a_table(table: Table) -> bool:
    """Says whether the options name columns or mark drafts, which a CMS's file does by itself."""
    mapping = table.mapping
    return bool(mapping.renames or mapping.header) or any(table[n].is_mark for n in mapping.values)


def _list_unmatched(pages: Counter[str]) -> None:
    if pages:
        say(f"Hits on pages that are no article's URL: {pages.total():,}, on {len(pages):,} pages")
    for page, count in pages.most_common(UNMATCHED_LISTED):
        say(f"{count:>9,}  {page}")
