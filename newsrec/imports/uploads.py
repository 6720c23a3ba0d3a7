"""Takes an editor's file of articles, says what it would do, and then does it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from hashlib import blake2b
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

import orjson
from django.utils import timezone

from newsrec.articles import editing, file_rows, holds
from newsrec.articles.changes import changes_from
from newsrec.audit.entries import Actor
from newsrec.base import clock, drafts
from newsrec.base.errors import UserError
from newsrec.base.outcome import Outcome
from newsrec.files.read import Rejection, TooManyRows, read_table
from newsrec.models import Upload
from newsrec.storage import articles
from newsrec.storage.mongo import Document

MOST_ROWS = 5000  # since a web process imports them, between readers' pages
UNPACKED_BYTES = 100_000_000
KEPT_FOR = timedelta(days=1)


class PlannedChange(NamedTuple):
    before: Document  # as `editing.written_fields` gives them; empty for a new article
    after: Document


@dataclass(frozen=True)
class Plan:
    rows: list[Document]
    added: list[PlannedChange]
    changed: list[PlannedChange]
    held: dict[str, list[str]]  # the file's fields that an editor's changes overrule, by article id
    rejected: list[Rejection]
    ignored: tuple[str, ...]  # the file's columns that articles don't have
    stamp: str  # changes when any of the file's articles does

    @property
    def unchanged(self) -> int:
        return len(self.rows) - len(self.added) - len(self.changed)

    @property
    def unpublished(self) -> int:
        return sum(row.get("status", "published") != "published" for row in self.rows)


def keep(upload: Upload) -> None:
    """Saves an upload and drops expired ones. Raises UserError if the file can't be read at all."""
    _read(upload)
    Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    upload.save()


def plan_for(upload: Upload) -> Plan:
    rows, rejected, ignored = _read(upload)
    latest = {row["id"]: row for row in rows}
    stored = articles.by_id(latest)
    changed_fields = changes_from(latest, stored, clock.now())
    changes, held = [], {}
    for article_id, row in latest.items():
        document, fields = stored.get(article_id, {}), changed_fields.get(article_id, {})
        after = {name: value for name, value in (document | fields).items() if value is not None}
        if articles.is_new_version(fields):
            written = map(editing.written_fields, (document, after | {"id": article_id}))
            changes.append(PlannedChange(*written))
        if overruled := [name for name in holds.overruled(after) if name in row]:
            held[article_id] = overruled
    versions = sorted(
        (article_id, each["version"], list(each.get("held", ())))
        for article_id, each in stored.items()
    )
    return Plan(
        rows=rows,
        added=[change for change in changes if not change.before],
        changed=[change for change in changes if change.before],
        held=held,
        rejected=rejected,
        ignored=ignored,
        stamp=blake2b(orjson.dumps(versions), digest_size=8).hexdigest(),
    )


def carry_out(actor: Actor, upload: Upload, stamp: str) -> Outcome:
    """Imports an upload. Raises VersionConflict if its articles changed since this stamp's plan."""
    plan = plan_for(upload)
    if plan.stamp != stamp:
        raise editing.VersionConflict
    outcome = editing.write(actor, plan.rows)
    upload.delete()
    return outcome + Outcome(rejected=len(plan.rejected))


def _read(upload: Upload) -> tuple[list[Document], list[Rejection], tuple[str, ...]]:
    rows: list[Document] = []
    rejected: list[Rejection] = []
    ignored: tuple[str, ...] = ()
    with _on_disk(upload) as path:
        for batch in read_table(
            path,
            file_rows.TABLE,
            timezone=upload.timezone,
            encoding=upload.encoding,
            most_rows=MOST_ROWS,
            max_unpacked=UNPACKED_BYTES,
        ):
            good, faults = file_rows.rows_of(batch.rows)
            rows, ignored = rows + good, batch.ignored
            rejected += [*batch.rejected, *(Rejection(str(path), *fault) for fault in faults)]
    return rows, sorted(rejected, key=lambda rejection: rejection.line), ignored


@contextmanager
def _on_disk(upload: Upload) -> Iterator[Path]:
    """Yields the upload as a temporary file, and rewords errors so that none names that file."""
    with drafts.scratch_folder(Path(gettempdir())) as folder:
        path = Path(folder, "upload" + Path(upload.name).suffix[:10])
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
