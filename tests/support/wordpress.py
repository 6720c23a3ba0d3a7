"""A throw-away WordPress on loopback, made from Debian's packages, which calls nothing outside."""

import getpass
import json
import secrets
import shutil
import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tests.support import servers

SOURCE = Path("/usr/share/wordpress")
THEME = "twentytwentythree"

# What WordPress's .htaccess does.
_ROUTER = """<?php
    $root = $_SERVER['DOCUMENT_ROOT'];
    if (file_exists($root . strtok($_SERVER['REQUEST_URI'], '?'))) return false;
    $_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/index.php';
    require "$root/index.php";
"""
_INSTALL = """
    function wp_new_blog_notification() {}
    require ABSPATH . 'wp-admin/includes/upgrade.php';
    add_filter('pre_option_permalink_structure', fn() => '/%postname%/');  // or it would try some
    wp_install('The Bugle', 'admin', 'admin@bugle.example', true, '', $given);
    wp_delete_post(1, true);
    remove_all_filters('pre_option_permalink_structure');
    update_option('permalink_structure', '/%postname%/');
    delete_option('rewrite_rules');
    update_option('show_avatars', 0);  // which a browser would fetch from outside
"""


def is_installed() -> bool:
    return bool(
        _mariadb() and shutil.which("php") and (SOURCE / "wp-content/themes" / THEME).exists()
    )


def _mariadb() -> str | None:
    return shutil.which("mariadbd") or shutil.which("/usr/sbin/mariadbd")


class MariaDB(servers.Server):
    """A database named `wordpress`, on a socket in a folder that only this user can open."""

    def __init__(self) -> None:
        super().__init__()
        self.socket = self.folder / "socket"
        (self.folder / "data/wordpress").mkdir(parents=True)

    def command(self) -> Sequence[str]:
        return (
            *(str(_mariadb()), "--no-defaults", f"--user={getpass.getuser()}"),
            *(f"--datadir={self.folder}/data", f"--socket={self.socket}", "--skip-networking"),
            "--skip-grant-tables",  # which saves making the system's tables
            *("--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"),
            *("--innodb-file-per-table=0", "--debug-no-sync"),
        )

    def answers(self) -> bool:
        with suppress(OSError), socket.socket(socket.AF_UNIX) as client:
            client.connect(str(self.socket))
            return bool(client.recv(1))
        return False


class WordPress(servers.Server):
    """A site with no posts. `admin` signs in with `password`, and `url` has no slash at its end."""

    def __init__(self, database: MariaDB, constants: dict[str, object]) -> None:
        super().__init__()
        self.url, self.password = f"http://127.0.0.1:{self.port}", secrets.token_hex(8)
        self.root, self.log = self.folder / "site", self.folder / "php.log"
        self._copy_files()
        self._configure(database, constants)
        self.php(_INSTALL, self.password, first="define('WP_INSTALLING', true);")

    def command(self) -> Sequence[str]:
        server = ("php", "-S", f"127.0.0.1:{self.port}", "-t", str(self.root), "router.php")
        return ("env", "PHP_CLI_SERVER_WORKERS=6", *server)

    def answers(self) -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False

    def php(self, code: str, given: object = None, first: str = "") -> Any:
        """Runs `first`, loads WordPress, and returns what `code` returns with `$given` set."""
        script = (
            f"$_SERVER['HTTP_HOST'] = '127.0.0.1:{self.port}'; {first} require 'wp-load.php';"
            f"echo json_encode((function ($given) {{ {code} }})(json_decode(fgets(STDIN), true)));"
        )
        done = subprocess.run(
            ["php", "-r", script],
            input=json.dumps(given),
            cwd=self.root,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr + self.log.read_text()
        return json.loads(done.stdout)

    def _copy_files(self) -> None:
        """PHP follows links, so the files that look for the site beside themselves are copied."""
        shutil.copytree(SOURCE / "wp-admin", self.root / "wp-admin")
        for file in SOURCE.glob("*.php"):
            shutil.copy(file, self.root)
        (self.root / "wp-content/plugins").mkdir(parents=True)
        for folder in ("wp-includes", "wp-content/themes"):
            (self.root / folder).symlink_to(SOURCE / folder)
        (self.folder / "router.php").write_text(_ROUTER)
        self.log.touch()

    def _configure(self, database: MariaDB, more: dict[str, object]) -> None:
        constants = {
            "DB_NAME": "wordpress",
            "DB_USER": "wordpress",
            "DB_PASSWORD": "",
            "DB_HOST": f"localhost:{database.socket}",
            "DB_CHARSET": "utf8mb4",
            "WP_HOME": self.url,
            "WP_SITEURL": self.url,
            "WP_DEFAULT_THEME": THEME,
            "WP_HTTP_BLOCK_EXTERNAL": True,
            "AUTOMATIC_UPDATER_DISABLED": True,
            "FS_METHOD": "direct",
            "WP_DEBUG": True,
            "WP_DEBUG_DISPLAY": False,
            "WP_DEBUG_LOG": str(self.log),
        }
        lines = [f"define({name!r}, {value!r});" for name, value in (constants | more).items()]
        lines += ["$table_prefix = 'wp_';", "require_once ABSPATH . 'wp-settings.php';"]
        (self.root / "wp-config.php").write_text("\n".join(["<?php", *lines]))


@contextmanager
def running(**constants: object) -> Iterator[WordPress]:
    """Yields a site whose wp-config.php also has these constants."""
    with MariaDB() as database, WordPress(database.ready(), constants) as site:
        yield site.ready()
