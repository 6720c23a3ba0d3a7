from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson
from django.core.management.base import CommandParser

from newsrec.audit.entries import COMMAND_LINE, Kind
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.base.outcome import Outcome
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
        add_reading_arguments(parser)

    def handle(self, *, kind: str, files: list[str], **options: Any) -> None:
        from newsrec.imports import from_files

        with from_files.stream_alongside(map(Path, files if kind == "events" else ())):
            self._import(kind, files, options)

    def _import(self, kind: str, files: list[str], options: dict[str, Any]) -> None:
        from newsrec.imports import from_files
        from newsrec.sources.hits.importing import Hits

        as_of, zone = options["as_of"], options["timezone"]
        shift = None if as_of is None else clock.now() - time_option("--as-of", as_of, zone)
        outcome, failures, hits = Outcome(), [], Hits()
        for place in files:
            try:
                outcome += _load(kind, place, zone, options["encoding"], shift, hits)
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
            counts = asdict(outcome) | unmatched
            if outcome.added or outcome.updated:
                audited = Kind.ARTICLE if kind in OF_ARTICLES else Kind.READER
                COMMAND_LINE.did("imported", audited, f"data ({kind})", after=counts)
            words = ", ".join(f"{count:,} {name}" for name, count in counts.items())
            self.stdout.write(orjson.dumps(counts).decode() if options["json"] else words)
        if outcome.rejected:
            failures.append(f"Rows rejected: {outcome.rejected:,}. All others were imported.")
        if failures:
            raise UserError("\n".join(failures))


def _load(
    kind: str, place: str, zone: str, encoding: str, shift: int | None, hits: "Hits"
) -> Outcome:
    from newsrec.imports.from_files import load_file

    with progress_bar(Path(place).name) as report:
        if kind == "feed":
            from newsrec.imports.from_feeds import load_feed

            return load_feed(place, zone, encoding, shift, say)
        if kind == "page":
            from newsrec.imports.from_pages import load_page

            return load_page(place, zone, encoding, shift, {}, say)
        if kind == "hits":
            return hits.read(Path(place), zone, encoding, report, say)
        return load_file(kind, Path(place), zone, encoding, shift, report, say)


def _list_unmatched(pages: Counter[str]) -> None:
    if pages:
        say(f"Hits on pages that are no article's URL: {pages.total():,}, on {len(pages):,} pages")
    for page, count in pages.most_common(UNMATCHED_LISTED):
        say(f"{count:>9,}  {page}")
