"""docs/home-page.md, followed from start to end: its own commands, files and script."""

import mimetypes
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.api.settling import settling
from tests.web.widget.hosting import serving

PAGE = (Path(__file__).parents[3] / "docs/home-page.md").read_text("utf-8")
BLOCK = re.compile(r"(?:Save this as `(\S+)`[^`]*(?:`[^`\n]+`[^`]*)*)?```(\w+)\n(.*?)```", re.S)
# `newsrec` runs in the test's process, whose site this is, and `Folder` serves the pages.
STAND_INS = """
set -eo pipefail
newsrec() { curl -sf --data-binary "$*" "$PAPER/newsrec"; }
python3() { :; }
"""
SIZES = {"lead": 1, "editors": 2, "most-read": 2, "latest": 2, "for-you": 3, "advert": 1}


class Folder:
    """A WSGI application that serves a folder's files, and runs commands that are posted to it."""

    def __init__(self, site, path):
        self.site, self.path = site, path

    def __call__(self, environ, start_response):
        if environ["REQUEST_METHOD"] == "POST":
            words = environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"])).decode().split()
            output = self.site.run(*(self.path / w if w.endswith(".csv") else w for w in words))
            self.site.settle()
            start_response("200 OK", [])
            return [output.encode()]
        file = self.path / (environ["PATH_INFO"][1:] or "index.html")
        headers = [("Content-Type", mimetypes.guess_type(file)[0] or "text/html")]
        start_response("200 OK" if file.exists() else "404 Not Found", headers)
        return [file.read_bytes() if file.exists() else b"Not found"]


def follow(page, folder, paper):
    """Saves the page's files, runs its commands, and checks the output that it shows."""
    script, shown = STAND_INS.replace("$PAPER", paper), ""
    for name, language, text in BLOCK.findall(page):
        if name:
            (folder / name).write_text(text, "utf-8")
        elif language == "sh":
            script += f"{{ {text}}} >&2\n"
        else:
            command, output = re.fullmatch(r"\$ (.*?[^\\]\n)(.*)", text, re.S).groups()
            script, shown = script + command, shown + output
    done = subprocess.run(["bash", "-c", script], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, shown), done.stderr


@pytest.fixture
def paper(site, curl_and_jq, tmp_path):
    with serving(settling(site)) as newsrec, serving(Folder(site, tmp_path)) as paper:
        addresses = {"8000": newsrec.origin, "8080": paper.origin}
        page = re.sub(r"http://127.0.0.1:(\d+)", lambda found: addresses[found[1]], PAGE)
        follow(page, tmp_path, paper.origin)
        yield paper.origin


def check(modules):
    """Takes each module's element, keyed by name, and checks what both versions promise."""
    for name, module in modules.items():
        expect(module.locator("a")).to_have_count(SIZES[name])
    links = {
        name: [link.get_attribute("href").rpartition("/")[2] for link in module.locator("a").all()]
        for name, module in modules.items()
    }
    ids = {id for some in links.values() for id in some}
    assert len(ids) == sum(SIZES.values()) and "harvest" not in ids
    assert (links["lead"], links["advert"]) == (["tram"], ["sofas"])
    assert set(links["editors"]) < {"docks", "opera", "bakery"}
    expect(modules["advert"]).to_contain_text("Sponsored")


def is_a_report(kind):
    return lambda answer: f'"{kind}"' in (answer.request.post_data or "") and answer.ok


def test_the_worked_home_page_does_what_it_says(site, paper, browser, tmp_path):
    tab = browser.new_page()
    sections = {name: tab.locator(f"#{name}") for name in SIZES}
    boxes = {name: tab.locator(f".newsrec:has([data-module={name}])") for name in SIZES}

    with tab.expect_response(is_a_report("impression")):
        tab.goto(paper)
    check(sections)
    tab.goto(f"{paper}/tags.html")
    check(boxes)

    with tab.expect_response(is_a_report("impression")):
        tab.goto(paper)
    with tab.expect_response(is_a_report("read")):
        sections["lead"].locator("a").click(modifiers=["Control"])
    for path, modules in {"": sections, "tags.html": boxes}.items():
        tab.goto(f"{paper}/{path}")
        expect(modules["lead"].locator("a")).not_to_contain_text("tram")

    (tmp_path / "session.json").unlink()
    tags = tmp_path / "tags.html"
    tags.write_text(tags.read_text().replace("push(true)", "push(false)"))
    for path, modules in {"": sections, "tags.html": boxes}.items():
        with tab.expect_response(re.compile("/widget/layout")) as asked:
            tab.goto(f"{paper}/{path}")
        assert asked.value.headers["cache-control"].startswith("public")
        check(modules)
