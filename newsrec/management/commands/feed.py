from argparse import BooleanOptionalAction
from dataclasses import asdict
from typing import Any

import orjson
from django.core.management.base import CommandParser
from django.utils import timezone

from newsrec.audit.entries import COMMAND_LINE
from newsrec.base.errors import UserError
from newsrec.management.base import HomeCommand
from newsrec.management.progress import progress_bar, say
from newsrec.models import FeedSource
from newsrec.ops.runtime.installation import Store

_CHOICES = ("interval_minutes", "full_text", "category", "publisher", "editions")
_STATE = ("health", "failures", "last_error", "articles_added")
_TIMES = ("polled_at", "succeeded_at", "last_error_at", "due_at")
_LISTED = ("id", "url", "title", *_CHOICES, *_STATE, *_TIMES)
_ARCHIVE = ("kind", "urls", "listed", "read", "is_behind", "api_error")


class Command(HomeCommand):
    help = "Add, list, remove or poll the sites, feeds and sitemaps that articles come from."

    def may_make_site(self, options: dict[str, Any]) -> bool:
        return bool(options["action"] == "add")

    def only_reads(self, options: dict[str, Any]) -> Store | None:
        return "sql" if options["action"] == "list" else None

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="Add sources, or change their options.").add_argument
        add("names", nargs="+", metavar="URL_OR_OPML")
        add("--every", dest="interval_minutes", type=int, metavar="MINUTES", help="Default: 15.")
        add("--full-text", action=BooleanOptionalAction, help="Read each article's own page.")
        add("--category", help="For all of the source's articles.")
        add("--publisher", help="For all of the source's articles.")
        add(
            "--edition",
            dest="editions",
            action="append",
            metavar="NAME",
            help="Their edition. It repeats.",
        )
        add(
            "--all-editions",
            dest="editions",
            action="store_const",
            const=[],
            help="Undo --edition.",
        )
        listing = actions.add_parser("list", help="List the sources, with their health.")
        listing.add_argument("--json", action="store_true", help="Print them as JSON.")
        remove = actions.add_parser("remove", help="Stop polling sources. Their articles stay.")
        remove.add_argument("names", nargs="+", metavar="NUMBER_OR_URL")
        poll = actions.add_parser("poll", help="Poll some sources, or all, now.")
        poll.add_argument("names", nargs="*", metavar="NUMBER_OR_URL")
        poll.add_argument("--json", action="store_true", help="Print the counts as JSON.")

    def handle(self, *, action: str, **options: Any) -> None:
        match action:
            case "add":
                choices = {name: options[name] for name in _CHOICES if options[name] is not None}
                self._add(options["names"], choices)
            case "list":
                self._list(options["json"])
            case "remove":
                self._remove(options["names"])
            case "poll":
                self._poll(options["names"], options["json"])

    def _add(self, places: list[str], choices: dict[str, Any]) -> None:
        from newsrec.sources.polling import editing, sources

        listed = {url: title for each in places for url, title in sources.listed_in(each).items()}
        failures = []
        for url, title in listed.items():
            try:
                source, is_new = editing.put(COMMAND_LINE, url, title, choices)
                self.stdout.write(f"{source.pk}\t{'added' if is_new else 'known'}\t{source.url}")
            except UserError as error:
                failures.append(str(error))
        if failures:
            raise UserError("\n".join(dict.fromkeys(failures)))

    def _list(self, as_json: bool) -> None:
        sources = FeedSource.objects.select_related("archive").order_by("pk")
        if as_json:
            items = list(map(_described, sources))
            self.stdout.write(orjson.dumps({"items": items}, option=orjson.OPT_UTC_Z).decode())
            return
        for source in sources:
            error = "" if source.health == FeedSource.Health.HEALTHY else source.last_error
            found = source.archive.summary if source.archive else ""
            bound = ", ".join(source.editions)
            cells = (str(source.pk), source.health, source.url, source.title, error, found, bound)
            self.stdout.write("\t".join(cells).rstrip())

    def _remove(self, names: list[str]) -> None:
        from newsrec.sources.polling import editing

        for source in _named(names):
            editing.remove(COMMAND_LINE, source)
            self.stdout.write(f"Removed {source.url}. Its articles stay.")

    def _poll(self, names: list[str], as_json: bool) -> None:
        from newsrec.imports.from_files import bring_to_pages
        from newsrec.scheduling.runs import lease_of
        from newsrec.sources.jobs import FEEDS
        from newsrec.sources.polling.rounds import poll_all
        from newsrec.sources.web_pages.checks import check_sites_of

        with progress_bar("polling") as report, lease_of(FEEDS.name).taken(wait=True):
            chosen = _named(names) if names else list(FeedSource.objects.all())
            results = poll_all([source for source in chosen if _may_ask(source)], report=report)
        checked = check_sites_of(filter(_has_its_pages_read, results))
        with progress_bar("updating pages") as report:
            bring_to_pages(report)
        counts = asdict(sum(results.values(), checked))
        words = ", ".join(f"{count:,} {name}" for name, count in counts.items())
        self.stdout.write(orjson.dumps(counts).decode() if as_json else words)
        if unwell := [each for each in results if each.health != FeedSource.Health.HEALTHY]:
            raise UserError("\n".join(f"{each.url}: {each.last_error}" for each in unwell))


def _described(source: FeedSource) -> dict[str, Any]:
    archive = source.archive and {name: getattr(source.archive, name) for name in _ARCHIVE}
    return {name: getattr(source, name) for name in _LISTED} | {"archive": archive}


def _named(names: list[str]) -> list[FeedSource]:
    from newsrec.sources.polling import sources

    return list(dict.fromkeys(map(sources.find, names)))


def _has_its_pages_read(source: FeedSource) -> bool:
    is_sitemap = source.archive is not None and source.archive.kind == "sitemap"
    return not source.failures and (is_sitemap or source.full_text)


def _may_ask(source: FeedSource) -> bool:
    """Says whether a source may be polled now. A user may skip back-off, but not Retry-After."""
    if source.retry_at and source.retry_at > timezone.now():
        say(f"{source.url} asked for no request before {source.retry_at:%Y-%m-%d %H:%M:%S} UTC.")
        return False
    return True
