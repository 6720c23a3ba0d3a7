"""The layout of the folder that holds one installation's data."""

import hashlib
import os
import re
import secrets
import stat
from dataclasses import dataclass
from pathlib import Path

from newsrec.base import drafts
from newsrec.base.errors import UserError
from newsrec.base.locks import locked

# A socket's path must be under 104 bytes on macOS and 108 on Linux, its own name included.
_LONGEST_SOCKET_FOLDER = 88


def new_secret_key() -> str:
    return secrets.token_urlsafe(48)


@dataclass(frozen=True)
class Home:
    """The folder with one installation's data. Asking for its paths doesn't touch the disk."""

    path: Path

    @property
    def django_database(self) -> Path:
        return self.path / "django.sqlite3"

    @property
    def log_database(self) -> Path:
        return self.path / "log.sqlite3"

    @property
    def secret_file(self) -> Path:
        return self.path / "secret_key"

    @property
    def restoring(self) -> Path:
        """The marker file that exists while the stores hold only part of a backup."""
        return self.path / "restoring"

    @property
    def running_address(self) -> Path:
        """The file in which `up` keeps the settings of the site's address while it runs."""
        return self.path / "run" / "address.json"

    @property
    def sockets(self) -> Path:
        """The sockets' folder: in the home, unless that path is too long or would need escaping."""
        inside = self.path / "run"
        if re.fullmatch(rf"[\w./-]{{1,{_LONGEST_SOCKET_FOLDER}}}", str(inside), re.ASCII):
            return inside
        # Not TMPDIR, which may be long too, and differs between a shell and a cron job.
        digest = hashlib.sha256(bytes(self.path)).hexdigest()[:16]
        return Path(f"/tmp/newsrec-{os.getuid()}-{digest}")

    def lock(self, name: str) -> Path:
        return self.path / "run" / f"{name}.lock"

    def create(self) -> None:
        try:
            for folder in (self.path, self.path / "run"):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # A home that the user made may be open to others, so each part is private itself.
            for database in (self.django_database, self.log_database):
                if not database.exists():
                    database.touch(mode=0o600)
            self.lock("secret").touch()
        except OSError as error:
            raise UserError(
                f"Can't use {self.path} as the home: {error.strerror}. "
                "Set NEWSREC_HOME to a folder that you can write to."
            ) from error

    def create_socket_folder(self) -> None:
        """Makes a private folder for the sockets, since the embedded servers take no password."""
        self.sockets.mkdir(mode=0o700, exist_ok=True)
        found = self.sockets.lstat()
        if found.st_uid != os.getuid() or not stat.S_ISDIR(found.st_mode):
            raise UserError(
                f"{self.sockets} is not a folder of yours. Run this as its owner, or remove it."
            )
        self.sockets.chmod(0o700)

    def secret_key(self) -> str:
        """Returns the installation's own secret, making it at first use."""
        self.create()
        file = self.secret_file
        with locked(self.lock("secret")):
            if not file.exists() or not file.read_text():
                self.keep_secret_key(new_secret_key())
            return file.read_text().strip()

    def keep_secret_key(self, secret: str) -> None:
        with drafts.replacing(self.secret_file) as draft:
            draft.touch(mode=0o600)
            draft.write_text(secret)
