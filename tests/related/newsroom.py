"""Small steps that the tests of a running site share."""

from newsrec.articles import publishing
from newsrec.models import JobRun
from newsrec.related.jobs import TURN
from tests.text.prose import prose

TOPICS = ("sport", "money", "arts")


def publish_topics(each: int = 8, **fields) -> None:
    """Articles such as `sport1`, whose text alone tells their topic."""
    ids = [(f"{topic}{n}", topic) for topic in TOPICS for n in range(each)]
    publishing.publish(
        [
            {"id": id, "title": id.upper() + "X", "body": prose(seed, topic), **fields}
            for seed, (id, topic) in enumerate(ids)
        ]
    )


def take_turn(site) -> str:
    """What the worker would do in a few seconds, however long it takes here."""
    while (run := TURN.run()).outcome.endswith("more to do"):
        pass
    assert run.status == JobRun.Status.DONE, run.outcome
    site.settle()
    return run.outcome


def related(site, id: str, **options) -> list[str]:
    answer = site.http.get(f"/articles/{id}/related", params=options).raise_for_status()
    return [item["id"] for item in answer.json()["items"]]


def topics_of(ids: list[str]) -> set[str]:
    return {id.rstrip("0123456789") for id in ids}
