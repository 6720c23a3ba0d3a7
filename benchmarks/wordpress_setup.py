"""Times the README's way from a clone to picks on a WordPress site of 30 posts.

python -m benchmarks.wordpress_setup [--screenshot FILE]

It starts from the last commit and an empty home folder, so downloads are included. It needs
Debian's WordPress and Chromium, which it drives as an editor would, but without typing time.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from playwright.sync_api import Page, sync_playwright

from benchmarks.site import show
from tests.support import wordpress
from tests.support.processes import free_port

ROOT = Path(__file__).parents[1]
SUBJECTS = ("The ferry and the pier", "The council's budget vote", "The cup match's late goal")
_ADD_POSTS = "return array_map('wp_insert_post', $given);"


def posts() -> list[dict[str, str]]:
    return [
        {
            "post_title": f"{subject}, day {day}",
            "post_content": f"<p>{subject} was talked about again on day {day}.</p>",
            "post_status": "publish",
        }
        for day in range(1, 11)
        for subject in SUBJECTS
    ]


def connect(page: Page, site: str, plugin: Path, address: str, key: str) -> None:
    page.goto(f"{site}/wp-admin/plugin-install.php?tab=upload")
    page.set_input_files("#pluginzip", plugin)
    page.get_by_role("button", name="Install Now").click()
    page.get_by_role("link", name="Activate Plugin").click()
    page.locator(".notice").get_by_role("link", name="Settings").click()
    page.get_by_label("newsrec’s address").fill(address)
    page.get_by_label("Key", exact=True).fill(key)
    page.get_by_label("Under every post").select_option("related")
    page.get_by_role("button", name="Save and test").click()
    page.wait_for_load_state()


def wait_for_picks(page: Page, post: str) -> None:
    for _ in range(60):
        page.goto(post)
        page.wait_for_timeout(1000)
        if page.locator(".newsrec [part=title]").count():
            return
    raise SystemExit("No picks came.")


def stopwatch() -> Callable[[str], None]:
    started = monotonic()
    return lambda step: show(step, f"{monotonic() - started:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--screenshot", type=Path)
    options, port = parser.parse_args(), free_port()
    with (
        tempfile.TemporaryDirectory(prefix="newsrec-") as home,
        wordpress.running() as blog,
        sync_playwright() as playwright,
    ):
        first_id = blog.php(_ADD_POSTS, posts())[0]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        page.request.post(f"{blog.url}/wp-login.php", form={"log": "admin", "pwd": blog.password})
        kept = {
            n: v for n, v in os.environ.items() if not n.startswith(("PYTHON", "NEWSREC", "XDG"))
        }
        clone, reached = Path(home, "newsrec"), stopwatch()
        there = {"cwd": clone, "env": kept | {"HOME": home}, "text": True}
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        subprocess.check_output(["make", "install", "wordpress-plugin"], **there)
        reached("installed")
        newsrec = clone / ".venv/bin/newsrec"
        key = subprocess.check_output([newsrec, "key", "create", "wordpress"], **there).strip()
        reached("stores downloaded, and a key made")
        with subprocess.Popen(
            [newsrec, "up", f"--port={port}"], stdout=subprocess.PIPE, **there
        ) as up:
            try:
                next(line for line in up.stdout if "is ready at" in line)
                reached("newsrec is up")
                plugin = clone / "dist/newsrec-wordpress.zip"
                connect(page, blog.url, plugin, f"http://127.0.0.1:{port}", key)
                reached("the plug-in is connected")
                wait_for_picks(page, f"{blog.url}/?p={first_id}")
                reached("picks under a post")
                if options.screenshot:
                    page.screenshot(path=options.screenshot, full_page=True)
            finally:
                up.terminate()
                up.communicate()


if __name__ == "__main__":
    main()
