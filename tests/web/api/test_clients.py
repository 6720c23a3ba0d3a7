"""The generated clients, each as it is packed, against a site on loopback."""

import json
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from newsrec.accounts import keys
from tests.web.api.settling import settling
from tests.web.widget.hosting import serving

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
CLIENTS = HERE.parents[2] / "clients"
NODE_MODULES = CLIENTS / "typescript/node_modules"

# Ids that a client must encode. The articles are a day apart, the newest first.
READER = "ann/é?1"
IDS = ["2027/tram", "ferry #2", "橋"]
SEEN = {
    "before": [["2027/tram"], ["ferry #2", "橋"]],
    "added": 4,
    "after": [["ferry #2"], ["橋"]],
    "faults": [[1, "limit"]],
    "refusal": 403,
}


def run(*command, folder):
    """Runs a command, which must succeed without a warning, and returns its output."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "⚠" not in done.stdout + done.stderr  # as openapi-typescript marks one
    return done.stdout


def example(language, origin, key):
    """Returns the manual's example in a language, pointed at the test's site."""
    manual = (CLIENTS.parent / "docs/clients.md").read_text("utf-8")
    code = re.search(f"```{language}\n(.*?)```", manual, re.S)[1]
    return code.replace("http://127.0.0.1:8000", origin).replace("YOUR_KEY", key)


@pytest.fixture(scope="module")
def make(tmp_path_factory):
    """`make("python", "*.whl")` packs a client, installing its generator if need be."""
    dist = tmp_path_factory.mktemp("dist")
    command = ("make", f"PYTHON={sys.executable}", f"DIST={dist}")
    run(*command, "document", folder=CLIENTS)

    def packed(target, pattern):
        run(*command, "--old-file=document", target, folder=CLIENTS)
        [package] = dist.glob(pattern)
        return package

    return packed


@pytest.fixture
def origin(site):
    with serving(settling(site)) as server:
        yield server.origin


@pytest.fixture
def key(site):
    site.publish("tram", title="The tram is back", category="transport")
    return keys.create("cms", "server")


def test_the_typescript_client_compiles_strictly_and_drives_a_site(
    node_program, make, origin, key, tmp_path
):
    installed = tmp_path / "node_modules"
    installed.mkdir()
    run("tar", "--extract", "--file", make("typescript", "*.tgz"), folder=installed)
    (installed / "package").rename(installed / "newsrec-client")
    (installed / "openapi-fetch").symlink_to(NODE_MODULES / "openapi-fetch")
    shutil.copy(HERE / "drive_client.mts", tmp_path)
    (tmp_path / "example.mts").write_text(example("ts", origin, key))

    options = ("--strict", "--module", "nodenext", "--skipDefaultLibCheck", "--lib", "es2022,dom")
    run(NODE_MODULES / ".bin/tsc", *options, "drive_client.mts", "example.mts", folder=tmp_path)
    arguments = json.dumps([origin, key, READER, IDS])
    script = f"""import {{ drive }} from "./drive_client.mjs";
        console.log(JSON.stringify(await drive(...{arguments})));"""
    seen = run(node_program, "--input-type=module", "--eval", script, folder=tmp_path)
    assert json.loads(seen) == SEEN
    assert run(node_program, "example.mjs", folder=tmp_path) == "[ 'The tram is back' ]\n"


def test_the_python_client_drives_a_site(make, origin, key, monkeypatch, capsys):
    monkeypatch.syspath_prepend(make("python", "*.whl"))
    from newsrec_client import AuthenticatedClient, models
    from newsrec_client.api.articles import put_article
    from newsrec_client.api.events import send_events
    from newsrec_client.api.pages import get_layout
    from newsrec_client.api.readers import create_token
    from newsrec_client.api.removal import erase_reader

    with AuthenticatedClient(origin, key) as server:
        for day, id in enumerate(IDS):
            time = datetime.now(UTC).replace(microsecond=0) - timedelta(days=day)
            fields = models.ArticleRequest(id, category="city", access="paywall", published_at=time)
            article = put_article.sync(id, client=server, body=fields)
            assert (article.id, article.published_at, article.kind) == (id, time, "news")
        token = create_token.sync(READER, client=server).token

    with AuthenticatedClient(origin, token) as own:

        def layout(*modules):
            body = models.LayoutRequest(list(modules))
            return get_layout.sync(READER, client=own, body=body, category=["city", "sport"])

        top = models.ModuleRequest("top", list_="latest", limit=1, access=["paywall"])
        more = models.ModuleRequest("more", limit=5)
        before = layout(top, more)
        picks = [item for module in before.modules for item in module.items]
        events = [
            models.EventRequest(
                READER,
                type_,
                article_id=pick.id,
                request_id=before.request_id,
                position=pick.position,
            )
            for pick, type_ in [*((pick, "impression") for pick in picks), (picks[0], "read")]
        ]
        recorded = send_events.sync(client=own, body=events)
        after = layout(top, more)
        bad = layout(top, models.ModuleRequest("more", limit=0))
        refused = erase_reader.sync(READER, client=own)

    def ids_in(page):
        return [sorted(item.id for item in module.items) for module in page.modules]

    assert isinstance(bad, models.Problem)
    assert {
        "before": ids_in(before),
        "added": recorded.added,
        "after": ids_in(after),
        "faults": [[fault.position, fault.field] for fault in bad.errors],
        "refusal": refused.status,
    } == SEEN
    exec(example("python", origin, key), {})
    assert capsys.readouterr().out == "['The tram is back']\n"
