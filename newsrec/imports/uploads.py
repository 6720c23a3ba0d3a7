"""Takes an editor's file of articles, says what it would do, and then does it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from hashlib import blake2b
from itertools import zip_longest
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

import orjson
from django.utils import timezone

from newsrec.articles import bound_rows, editing, file_rows, holds, identity, timing
from newsrec.articles.changes import Row, changes_from
from newsrec.audit.entries import Actor
from newsrec.base import clock, drafts
from newsrec.base.errors import UserError
from newsrec.base.outcome import Outcome
from newsrec.files.formats.source import SourceFile
from newsrec.files.gzipped import SUFFIX, inner_suffix, is_gzipped
from newsrec.files.read import Rejection, TooManyRows, read_table
from newsrec.imports import from_cms
from newsrec.models import Upload
from newsrec.sources.cms.files import reading
from newsrec.storage import articles
from newsrec.storage.mongo import Document

MOST_ROWS = 5000  # since a web process imports them, between readers' pages
UNPACKED_BYTES = 100_000_000
KEPT_FOR = timedelta(days=1)


class PlannedChange(NamedTuple):
    before: Document  # as `editing.written_fields` gives them; empty for a new article
    after: Document


class Superseded(NamedTuple):
    """A row that is left out, since another is for the same article."""

    row: Document
    line: int | None


@dataclass
class Contents:
    rows: list[Document] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # of each row, if the file is a table
    rejected: list[Rejection] = field(default_factory=list)
    ignored: tuple[str, ...] = ()  # the file's columns that articles don't have
    notes: tuple[str, ...] = ()  # on a CMS's file


@dataclass(frozen=True)
class Plan:
    rows: list[Document]
    added: list[PlannedChange]
    changed: list[PlannedChange]
    held: dict[str, list[str]]  # the file's fields that an editor's changes overrule, by article id
    rejected: list[Rejection]
    superseded: list[Superseded]
    ignored: tuple[str, ...]
    notes: tuple[str, ...]
    stamp: str  # changes when any of the file's articles does

    @property
    def unchanged(self) -> int:
        return len(self.rows) - len(self.added) - len(self.changed)

    @property
    def unpublished(self) -> int:
        return sum(row.get("status", "published") != "published" for row in self.rows)


def keep(upload: Upload) -> None:
    """Saves an upload and drops expired ones. Raises UserError if the file can't be read at all."""
    _read(upload, site="")
    Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    upload.save()


def plan_for(upload: Upload, site: str, bound: Collection[str] = ()) -> Plan:
    """Returns what importing an upload would do. `site` is the address for a Ghost export.

    Raises as `bound_rows.checked` does, if the file reaches beyond the `bound` editions.
    """
    contents = _read(upload, site, bound)
    placement = identity.place(contents.rows, clock.now(), bound)
    rows = bound_rows.checked(contents.rows, placement, bound)
    latest = placement.chosen(rows)
    stored = placement.stored
    changed_fields = changes_from(latest, stored, clock.now())
    causes = timing.faults(latest, stored, changed_fields, clock.now(), timing.Writer.EDITOR)
    counting, superseded = _sorted_out(
        contents, zip(placement.ids, rows, strict=True), latest, causes
    )
    latest = {article_id: row for article_id, row in latest.items() if row["id"] not in causes}
    changes, held = [], {}
    for article_id, row in latest.items():
        document, fields = stored.get(article_id, {}), changed_fields.get(article_id, {})
        after = {name: value for name, value in (document | fields).items() if value is not None}
        if articles.is_new_version(fields) or document.get("_id", article_id) != article_id:
            written = map(editing.written_fields, (document, after | {"id": article_id}))
            changes.append(PlannedChange(*written))
        if overruled := [name for name in holds.overruled(after) if name in row]:
            held[article_id] = overruled
    versions = sorted(
        (article_id, each["version"], list(each.get("held", ())))
        for article_id, each in stored.items()
    )
    return Plan(
        rows=counting,
        added=[change for change in changes if not change.before],
        changed=[change for change in changes if change.before],
        held=held,
        rejected=sorted(contents.rejected, key=lambda rejection: rejection.line),
        superseded=superseded,
        ignored=contents.ignored,
        notes=contents.notes,
        stamp=blake2b(orjson.dumps(versions), digest_size=8).hexdigest(),
    )


def carry_out(actor: Actor, upload: Upload, site: str, stamp: str) -> Outcome:
    """Imports an upload. Raises VersionConflict if its articles changed since this stamp's plan."""
    plan = plan_for(upload, site, actor.editions)
    if plan.stamp != stamp:
        raise editing.VersionConflict
    outcome = editing.write(actor, plan.rows)
    upload.delete()
    return outcome + Outcome(rejected=len(plan.rejected), superseded=len(plan.superseded))


def _sorted_out(
    contents: Contents,
    placed: Iterable[tuple[str, Row]],
    latest: Mapping[str, Row],
    causes: Mapping[str, str],
) -> tuple[list[Document], list[Superseded]]:
    """Returns the file's rows that count and those superseded, and rejects those with a cause."""
    counting, superseded = [], []
    for (article_id, row), given, line in zip_longest(placed, contents.rows, contents.lines):
        if row != latest[article_id]:
            superseded.append(Superseded(given, line))
        elif cause := causes.get(row["id"]):
            contents.rejected.append(Rejection("", line or 0, f"expires_at {cause}"))
        else:
            counting.append(given)
    return counting, superseded


def _read(upload: Upload, site: str, bound: Collection[str] = ()) -> Contents:
    with (
        _on_disk(upload) as path,
        reading.opened(SourceFile(path, upload.encoding, UNPACKED_BYTES)) as file,
    ):
        return _posts(file, upload.timezone, site, bound) if file else _table(path, upload)


def _posts(file: reading.CmsFile, zone: str, site: str, bound: Collection[str]) -> Contents:
    if file.count > MOST_ROWS:
        raise TooManyRows
    contents, outdated = Contents(), 0
    for batch in from_cms.batches_of(file, zone, site, bound):
        contents.rows += batch.rows
        contents.rejected += batch.rejected
        outdated += batch.outdated
    notes = from_cms.notes_on(file, outdated, site)
    contents.notes = tuple(note.replace("with --site", "with the file") for note in notes)
    return contents


def _table(path: Path, upload: Upload) -> Contents:
    contents = Contents()
    for batch in read_table(
        path,
        file_rows.TABLE,
        timezone=upload.timezone,
        encoding=upload.encoding,
        most_rows=MOST_ROWS,
        max_unpacked=UNPACKED_BYTES,
    ):
        good, faults = file_rows.rows_of(batch.rows)
        contents.rows += [row for _, row in good]
        contents.lines += [line for line, _ in good]
        contents.rejected += [*batch.rejected, *(Rejection(str(path), *each) for each in faults)]
        contents.ignored = batch.ignored
    return contents


@contextmanager
def _on_disk(upload: Upload) -> Iterator[Path]:
    """Yields the upload as a temporary file, and rewords errors so that none names that file."""
    name = Path(upload.name)
    with drafts.scratch_folder(Path(gettempdir())) as folder:
        path = Path(folder, f"upload{inner_suffix(name)[:10]}{SUFFIX * is_gzipped(name)}")
        path.write_bytes(upload.content)
        try:
            yield path
        except TooManyRows:
            advice = "Split it, or use `newsrec import articles`."
            raise UserError(f"The desk takes up to {MOST_ROWS:,} rows a file. {advice}") from None
        except UserError as error:
            said = str(error).replace(str(path), upload.name)
            raise UserError(
                said.replace("Pass its encoding with --encoding", "Give its encoding")
            ) from None
