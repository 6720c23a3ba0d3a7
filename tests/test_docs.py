"""What keeps the manual true as the code changes."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
INDEX = DOCS / "README.md"
PAGES = {path: path.read_text("utf-8") for path in (*ROOT.glob("*.md"), *DOCS.glob("*.md"))}


def links_in(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", PAGES[page]):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in links_in(page)
        if not target.exists() or (anchor and anchor not in anchors_in(target))
    ]
    assert broken == []


def test_the_readme_leads_to_the_index():
    assert INDEX in {target for target, _ in links_in(ROOT / "README.md")}


def test_the_index_leads_to_every_page():
    linked = {INDEX, *(target for target, _ in links_in(INDEX))}
    assert set(DOCS.glob("*.md")) - linked == set()


def test_the_map_of_the_code_has_every_folder():
    folders = {f"`{path.parent.name}/`" for path in ROOT.glob("newsrec/*/__init__.py")}
    assert {name for name in folders if name not in PAGES[DOCS / "architecture.md"]} == set()


def test_every_setting_that_a_page_names_exists():
    named, known = (
        set(re.findall(r"NEWSREC_[A-Z_]*[A-Z](?![A-Z_*])", text))
        for text in ("".join(PAGES.values()), PAGES[DOCS / "settings.md"])
    )
    assert named - known == set()


def test_the_versions_of_stored_formats_are_the_codes():
    rows = re.findall(r"\| (\d+) \| `(\S+)` \|", PAGES[DOCS / "contributing.md"])
    assert rows
    for version, place in rows:
        if (ROOT / place).is_dir():
            assert len(list((ROOT / place).glob("0*.py"))) == int(version), place
        else:
            assert re.search(rf"^FORMAT = {version}\b", (ROOT / place).read_text(), re.M), place
