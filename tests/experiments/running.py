"""Starts experiments and reads their reports, through the API."""

from newsrec.experiments.jobs import EXPERIMENTS
from tests.support.fixtures import Site


def arms(control=None, new=None, share=0.5):
    """Two. Each dict is that arm's other fields."""
    return [
        {"name": "control", "share": round(1 - share, 6), **(control or {})},
        {"name": "new", "share": share, **(new or {})},
    ]


def start(site, name="test", **design):
    answer = site.http.put(f"/experiments/{name}", json={"arms": arms(), **design})
    assert answer.is_success, answer.text
    site.settle()
    return answer.json()


def step(site, word, name="test", **body):
    answer = site.http.post(f"/experiments/{name}/{word}", json=body)
    site.settle()
    return answer


def report(site, name="test"):
    run = EXPERIMENTS.run()
    assert run.status == "done", run.outcome
    return site.get(f"/experiments/{name}/report")


def by_arm(site, name="test"):
    return {arm["name"]: arm for arm in report(site, name)["arms"]}


def placed(count, name="test"):
    """The ids of so many readers, by their arm; under None, those who are in none."""

    found = {}
    for id in (f"r{number}" for number in range(count)):
        found.setdefault(
            Site.current.state.site_cache.treatment(id, True).arms.get(name), set()
        ).add(id)
    return found


def event(reader, page, kind="read", place=0, **more):
    tie = {"article_id": page["items"][place]["id"], "request_id": page["request_id"]}
    return {"reader_id": reader, "type": kind, **tie, **more}
