"""A backup's file: a ZIP whose members are runs of BSON documents, and a manifest of them."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import bson
import orjson
from bson.errors import InvalidBSON

from newsrec.base import drafts
from newsrec.base.errors import UserError
from newsrec.base.parts import in_parts
from newsrec.storage.mongo import Document

FORMAT = 1
MANIFEST = "manifest.json"
ROWS_AT_ONCE = 5000

_MANIFEST_BYTES = 1_000_000
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError),
    *(LookupError, TypeError, ValueError, RuntimeError),
)
_WITH_ZONES: bson.CodecOptions[Document] = bson.CodecOptions(tz_aware=True)


class Archive:
    def __init__(self, file: ZipFile, manifest: dict[str, Any]) -> None:
        self._file, self.manifest = file, manifest

    @property
    def folder(self) -> Path:
        return Path(str(self._file.filename)).parent

    def put(self, name: str, documents: Iterable[Document]) -> None:
        with self._file.open(name, "w", force_zip64=True) as member:
            for document in documents:
                member.write(bson.encode(document))

    def put_rows(
        self,
        name: str,
        columns: list[str],
        rows: Iterable[Iterable[Any]],
        at_once: int = ROWS_AT_ONCE,
    ) -> None:
        parts = in_parts(map(list, rows), at_once)
        self.put(name, ({"columns": columns, "rows": part} for part in parts))

    def documents(self, name: str) -> Iterator[Document]:
        with self._file.open(name) as member:
            yield from bson.decode_file_iter(member, _WITH_ZONES)

    def names_in(self, folder: str) -> list[str]:
        paths = (name.partition("/") for name in self._file.namelist())
        return [name for within, _, name in paths if within == folder]


@contextmanager
def writing(path: Path) -> Iterator[Archive]:
    """Opens a new backup that only its owner can read. It replaces `path` once it is whole."""
    with drafts.replacing(path) as draft:
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as file:
            yield (archive := Archive(file, {"format": FORMAT}))
            file.writestr(MANIFEST, orjson.dumps(archive.manifest | {"members": file.namelist()}))


@contextmanager
def reading(path: Path) -> Iterator[Archive]:
    """Opens a backup, after testing every member's checksum."""
    try:
        path.open("rb").close()
    except OSError as error:
        raise UserError(f"Can't read {path}: {error.strerror}.") from error
    try:
        file = ZipFile(path)
        with file.open(MANIFEST) as member:
            text = member.read(_MANIFEST_BYTES + 1)
        if len(text) > _MANIFEST_BYTES:
            raise BadZipFile
        manifest = orjson.loads(text)
        if manifest["format"] > FORMAT:
            raise from_a_later_version()
        if file.testzip() or file.namelist() != [*manifest["members"], MANIFEST]:
            raise BadZipFile
    except _DAMAGE:
        raise UserError(
            f"{path} is damaged, or no backup of newsrec. Nothing was changed."
        ) from None
    with file:
        yield Archive(file, manifest)


def salt_in(path: Path) -> str | None:
    """Returns the log's salt, which tells one site from another, or None if this is no backup."""
    with suppress(InvalidBSON, *_DAMAGE), ZipFile(path) as file:
        [part] = Archive(file, {}).documents("log/log_salt")
        return str(part["rows"][0][0])
    return None


def from_a_later_version(what: str = "This backup") -> UserError:
    return UserError(f"{what} was made by a later version of newsrec. Upgrade newsrec.")
