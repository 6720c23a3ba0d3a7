"""Imports a file that WordPress or Ghost wrote: an export, or a saved answer of its API."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from newsrec.articles import holds, publishing
from newsrec.articles.links import absolute
from newsrec.base.errors import UserError
from newsrec.base.outcome import Outcome
from newsrec.base.parts import in_parts
from newsrec.files.formats.source import SourceFile
from newsrec.files.read import Rejection
from newsrec.files.times import zone_option
from newsrec.sources.cms import versions
from newsrec.sources.cms.files import reading
from newsrec.sources.cms.files.reading import AT_ONCE
from newsrec.storage.articles import with_holds
from newsrec.storage.mongo import Document


@dataclass(frozen=True)
class Batch:
    rows: list[Document]
    rejected: list[Rejection]
    outdated: int  # posts of which a later version is stored


def load_posts(
    path: Path,
    timezone: str,
    shift: int | None,
    values: Mapping[str, Any],
    report: Callable[[float], None],
    remark: Callable[[str], None],
    *,
    encoding: str = "utf-8",
    site: str = "",
) -> Outcome | None:
    """Imports a CMS's file, with `values` set on every article. Returns None for any other file.

    `site` is the address of a Ghost site, which its export doesn't hold.
    """
    zone, site = zone_option(timezone), site_option(site)
    with reading.opened(SourceFile(path, encoding)) as file:
        if file is None:
            return None
        outcome, done, outdated, overruled = Outcome(), 0, 0, 0
        for batch in batches_of(file, zone, site, values.get("editions") or ()):
            rows = [{**row, **values} for row in batch.rows]
            stored, ids = publishing.published(rows, shift, among=file.count)
            outcome += stored + Outcome(unchanged=batch.outdated, rejected=len(batch.rejected))
            outdated += batch.outdated
            overruled += sum(bool(holds.overruled(document)) for document in with_holds(ids))
            for rejection in batch.rejected:
                remark(str(rejection))
            report(min((done := done + AT_ONCE) / file.count, 1))
        for note in notes_on(file, outdated, site):
            remark(f"{path}: {note}")
        if overruled:
            remark(f"{path}: articles that keep changes made on the desk: {overruled:,}")
        return outcome


def batches_of(
    file: reading.CmsFile, zone: str, site: str, bound: Collection[str] = ()
) -> Iterator[Batch]:
    """Yields a file's rows, each batch compared with what is stored when it is asked for."""
    for part in in_parts(file.rows(zone, site), AT_ONCE):
        rejected = [each for each in part if isinstance(each, Rejection)]
        read = [each for each in part if not isinstance(each, Rejection)]
        rows, outdated, untitled = versions.compared([row for _, row in read], bound)
        lines = {row["id"]: line for line, row in read}
        rejected += (
            Rejection(file.name, lines[r["id"]], "this post has no title") for r in untitled
        )
        yield Batch(rows, sorted(rejected, key=lambda each: each.line), len(outdated))


def notes_on(file: reading.CmsFile, outdated: int, site: str) -> Iterator[str]:
    """Yields what a user should know of a file that has been read, besides its counts."""
    if file.left_out:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in file.left_out.most_common())
        yield f"left out, being no published posts: {kinds}"
    if outdated:
        yield f"left out, since a later version of each is here already: {outdated:,}"
    if file.kind == "Ghost export" and not site:
        yield (
            "Ghost's export doesn't hold the site's address, so its posts' links and pictures are "
            "left out. To have them, give the address with --site."
        )


def site_option(text: str) -> str:
    """Returns a site's address as a user gave it, or "" for none. Raises UserError."""
    address = absolute(text) if "://" in text else ""
    if text and (not address or set(address) & set("?#<>\"'")):
        raise UserError(f"{text} is not a site's address, such as https://www.example.com.")
    return address
