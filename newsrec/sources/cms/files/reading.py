"""Recognises a CMS's file by its start, and reads it as rows to publish."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from newsrec.base import second_core
from newsrec.base.errors import UserError
from newsrec.base.parts import in_parts
from newsrec.files.formats.source import SourceFile
from newsrec.files.gzipped import inner_suffix
from newsrec.files.read import Rejection
from newsrec.sources.cms import ghost, wordpress
from newsrec.sources.cms.files import ghost_export, json_posts, wordpress_export, wxr
from newsrec.sources.cms.files.spool import Spool, temporary
from newsrec.sources.cms.files.text import pieces_of
from newsrec.sources.cms.posts import BadPost
from newsrec.storage.mongo import Document

AT_ONCE = 2000
LARGE = 10_000  # posts, above which a second process is worth starting

_TABLES = (".csv", ".tsv", ".parquet", ".xlsx")
_WORDPRESS_EXPORT = "WordPress export"


@dataclass(frozen=True)
class CmsFile:
    """A file that has been read to its end, and whose posts wait on disk."""

    name: str
    kind: str
    spool: Spool

    @property
    def count(self) -> int:
        return self.spool.count

    @property
    def left_out(self) -> Counter[str]:
        """How many items are no published posts, by cause. It is whole once `rows` has ended."""
        return self.spool.left_out

    def rows(self, zone: str, site: str) -> Iterator[tuple[int, Document] | Rejection]:
        """Yields each post's row with its line in XML, or its number in JSON."""
        posts = ((line, self._joined(post)) for line, post in self.spool.posts())
        read = partial(_rows_of, self.name, self.kind, zone, site)
        each_of = second_core.mapped if self.count > LARGE else map
        for rows, left_out in each_of(read, in_parts(posts, AT_ONCE)):
            self.left_out.update(left_out)
            yield from rows

    def _joined(self, post: Any) -> Any:
        if self.kind == _WORDPRESS_EXPORT and not isinstance(post, BadPost):
            return wordpress_export.joined(post, self.spool)
        if self.kind == "Ghost export" and not isinstance(post, BadPost):
            return ghost_export.joined(post, self.spool)
        return post


def _rows_of(
    name: str, kind: str, zone: str, site: str, posts: Sequence[tuple[int, Any]]
) -> tuple[list[tuple[int, Document] | Rejection], list[str]]:
    """Returns the posts' rows, and why each of those that aren't published isn't."""
    rows: list[tuple[int, Document] | Rejection] = []
    causes = []
    for line, post in posts:
        try:
            if isinstance(post, BadPost):
                raise post
            if kind.startswith("Ghost"):
                row, cause = ghost.row_of(post, site=site), ghost.why_unpublished(post)
            else:
                row, cause = wordpress.row_of(post, zone), wordpress.why_unpublished(post)
            rows.append((line, row))
            causes.append("scheduled" if row.get("status") == "scheduled" else cause)
        except BadPost as error:
            rows.append(Rejection(name, line, f"this post {error}"))
    return rows, list(filter(None, causes))


@contextmanager
def opened(source: SourceFile) -> Iterator[CmsFile | None]:
    """Yields a CMS's file, or None for any other. Raises UserError if it is cut or damaged."""
    start = _start_of(source)
    shape = None if (is_xml := wxr.is_export(start)) else json_posts.shape_of(start)
    if not is_xml and not shape:
        yield None
        return
    with temporary() as spool:
        try:
            if shape:
                json_posts.spool_json(pieces_of(source), shape, spool)
            else:
                wordpress_export.spool_export(pieces_of(source), spool)
        except (UserError, OSError) as error:
            raise UserError(f"{source.path}: {error}") from error
        except UnicodeError as error:
            advice = "Pass its encoding with --encoding, such as cp1252."
            raise UserError(
                f"{source.path}: this is not {source.encoding} text. {advice}"
            ) from error
        except sqlite3.OperationalError as error:
            raise UserError(
                f"{source.path} can't be held on disk while it is read: {error}. "
                "Set TMPDIR to a folder with room."
            ) from error
        yield CmsFile(str(source.path), shape.kind if shape else _WORDPRESS_EXPORT, spool)


def _start_of(source: SourceFile) -> str:
    """Returns a file's first text, or "" if it can't be read: `read_table` will say why."""
    if inner_suffix(source.path) not in _TABLES and source.path.is_file():
        with suppress(OSError, UserError, UnicodeError, LookupError):
            return next(pieces_of(source))
    return ""
