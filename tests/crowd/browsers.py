"""Made-up readers, and a small site for them to steer."""

import random

import polars as pl

from newsrec.articles import publishing
from newsrec.base import clock
from newsrec.pages import events
from newsrec_core.time import HOUR, MINUTE

MADE_UP = 60


def one_address(number):
    return "203.0.113.5"


def own_networks(number):
    return f"10.0.{number}.1"


def act(reader, address, article, kind="read", **more):
    """Record an event as the app and the widget do."""
    event = {"reader_id": reader, "article_id": article, "type": kind, **more}
    events.record_from_browser([event], address)


def all_act(address_of, article, kind="read", count=MADE_UP):
    for number in range(count):
        act(f"{address_of.__name__}{number}", address_of(number), article, kind)


def small_site(site, *, skew=1.0, quiet_hours=0):
    """300 articles, of which the first are the most read, and 200 readers of five each."""
    chance, now = random.Random(0), clock.now()
    ids = [f"a{number:03}" for number in range(300)]
    publishing.publish(
        [
            {"id": id, "title": id, "category": f"c{n % 8}", "published_at": now - 12 * HOUR - n}
            for n, id in enumerate(ids)
        ]
    )
    popularity = [1 / rank**skew for rank in range(1, 291)]
    reads = []
    for number in range(200):
        start = now - round((quiet_hours + 3 * chance.random()) * HOUR) - 10 * MINUTE
        for place, id in enumerate(chance.choices(ids[:290], popularity, k=5)):
            reads.append((f"r{number}", id, "read", start + place * MINUTE))
    events.load(pl.DataFrame(reads, ["reader_id", "article_id", "type", "time"], orient="row"))
    site.settle()
