"""Times a newcomer's way from nothing to a personal page in the demo.

    python benchmarks/first_run.py [clone] [wheel] [git] [--user NAME]

Each way starts from the last commit, in an empty home folder with empty caches, and with no store
on PATH. Downloads are included, so the times are upper bounds. Root can name another user.
"""

import argparse
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

ROOT = Path(__file__).parents[1]
PIP = "python3 -m venv .venv && .venv/bin/pip install --quiet"
DEMO = ".venv/bin/newsrec demo --port $PORT"
WAYS = {
    "clone": 'git clone --quiet "$SOURCE" . && exec make demo ARGS="--port $PORT"',
    "wheel": f'{PIP} "$HOME"/*.whl && exec {DEMO}',
    "git": f'{PIP} "git+file://$SOURCE" && exec {DEMO}',
}
# Those that say how to reach a package index.
KEPT = re.compile(r"PIP_|UV_|SSL_|.*_CA_BUNDLE$|.*_proxy$", re.IGNORECASE)
STORES = ("redis-server", "valkey-server", "mongod")


class Newcomer:
    def __init__(self, home: Path, user: str | None) -> None:
        self.home, self.user, self.folder = home, user, home / "work"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        path = os.pathsep.join([str(Path(sys.base_prefix) / "bin"), os.defpath])
        if found := [name for name in STORES if shutil.which(name, path=path)]:
            sys.exit(f"{found[0]} is installed, so this wouldn't be a first run.")
        self.environment = {name: os.environ[name] for name in os.environ if KEPT.match(name)}
        self.environment |= {
            "HOME": str(home),
            "PATH": path,
            "PORT": str(self.port),
            "SOURCE": str(home / "source.git"),
        }

    def prepare(self, way: str) -> None:
        self.folder.mkdir()
        source = self.environment["SOURCE"]
        subprocess.run(["git", "clone", "-q", "--bare", "--no-local", ROOT, source], check=True)
        if way == "wheel":
            build = ["pip", "wheel", "-q", "--no-deps", "-w", self.home, f"git+file://{source}"]
            subprocess.run([sys.executable, "-m", *build], check=True)
        if self.user:
            subprocess.run(["chown", "-R", f"{self.user}:", self.home], check=True)

    def start(self, script: str, **streams: object) -> subprocess.Popen[str]:
        rights = {}
        if self.user:
            group = pwd.getpwnam(self.user).pw_gid
            rights = {"user": self.user, "group": group, "extra_groups": []}
        options = {"cwd": self.folder, "env": self.environment, "text": True, **rights, **streams}
        return subprocess.Popen(["sh", "-c", script], **options)

    def personal_page(self) -> None:
        httpx.get(f"http://127.0.0.1:{self.port}/", timeout=60).raise_for_status()
        script = (
            "NEWSREC_HOME=~/.local/share/newsrec/demo .venv/bin/newsrec key create a --role server"
        )
        key = self.start(script, stdout=subprocess.PIPE).communicate()[0].split()[-1]
        url = f"http://127.0.0.1:{self.port}/api/v1/readers/simulated-001/recommended"
        page = httpx.get(url, headers={"Authorization": f"Bearer {key}"}, timeout=60).json()
        if page["degraded"] or len(page["items"]) < 10:
            sys.exit(f"That is no personal page: {page}")


def cpu_seconds(pid: int) -> float:
    total, top = 0.0, psutil.Process(pid)
    for process in (top, *top.children(recursive=True)):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def measure(way: str, newcomer: Newcomer) -> None:
    newcomer.prepare(way)
    started = time.monotonic()
    demo = newcomer.start(WAYS[way], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def reached(step: str) -> None:
        seconds, cpu = time.monotonic() - started, cpu_seconds(demo.pid)
        print(f"{way:6}{seconds:6.1f} s{cpu:7.1f} s of CPU   {step}", flush=True)

    try:
        for line in demo.stdout:
            reached(line.partition(" with the password")[0].strip()[:200])
            if "is ready at" in line:
                newcomer.personal_page()
                reached("A personal page")
                return
        sys.exit("The demo ended before it was ready.")
    finally:
        demo.send_signal(signal.SIGTERM)
        demo.communicate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("ways", nargs="*", metavar="|".join(WAYS))
    parser.add_argument("--user")
    options = parser.parse_args()
    for way in options.ways or WAYS:
        with tempfile.TemporaryDirectory(prefix="first-run-") as home:
            measure(way, Newcomer(Path(home), options.user))


if __name__ == "__main__":
    main()
