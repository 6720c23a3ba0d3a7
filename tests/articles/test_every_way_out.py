"""An article that is scheduled, or back in draft, is on no surface, however much it was read."""

import re

import pytest
from django.core import mail

from newsrec.base import clock
from newsrec.models import Subscription
from newsrec.notifications.jobs import HIGHLIGHTS
from newsrec.storage import articles
from newsrec.trends.jobs import TRENDS
from newsrec_core.time import DAY
from tests.notifications.push.workers import settle as send_notifications
from tests.social.people import follow
from tests.web.app.readers import Reader
from tests.web.widget.visitors import ORIGIN, Visitor

SECRET = "zebra"
APP_PAGES = (
    *("/", "/hot", "/explore", "/people", "/notifications", "/sections", "/sections/city"),
    *("/search?q=harbour", "/saved", "/history", "/following", "/you", "/person/publisher:Echo"),
)


def about(word):
    """An article with the word in every field that a surface may show."""
    return {
        "title": f"The {word} of the harbour",
        "summary": f"A {word} was seen at the harbour.",
        "url": f"{ORIGIN}/{word}",
        "author": f"Ann {word}",
        "tags": ["harbour", word],
        "keywords": [word, "harbour"],
        "category": "city",
        "publisher": "Echo",
    }


@pytest.mark.slow
@pytest.mark.parametrize("how", ["scheduled", "back in draft"])
def test_no_surface_tells_of_an_unpublished_article(site, pass_time, how):
    key = site.run("key", "create", "paper", "--role", "public", "--origin", ORIGIN).split()[-1]
    site.publish("open", **about("ferry"))
    site.publish("other", **about("tide"))
    site.publish("usual")
    later = {"published_at": clock.now() + 9 * DAY} if how == "scheduled" else {}
    site.publish("hidden", **about(SECRET), **later)
    site.settle()
    reader = Reader()
    reader.sign_up()
    reader.read("open")
    ann = reader.id
    follow(site, f"{ann}>r0", f"{ann}>r1", f"{ann}>publisher:Echo")
    site.http.put(f"/readers/{ann}/highlights", json={"email": "ann@example.com"})
    Reader().client.post(re.search(r"/highlights/\S+/confirm", mail.outbox[-1].body)[0])
    site.http.put("/rules/lead", json={"action": "pin", "articles": ["hidden"]}).raise_for_status()
    usual = {"article_id": "usual", "type": "read"}
    for days in (2, 1, 0):
        time = clock.now() - days * DAY
        site.send(*({"reader_id": f"r{n}", "time": time, **usual} for n in range(20)))
    site.send(*((f"r{n}", id, "like") for n in range(2) for id in ("hidden", "other")))
    site.send(*((f"r{n}", id, "read") for n in range(20) for id in ("hidden", "other")))
    if how == "scheduled":  # as a CMS's preview may report
        site.send((ann, "hidden", "read"), (ann, "hidden", "collect"))
        site.publish("hidden", **about(SECRET), correction=f"It was no {SECRET}.")
    else:
        site.publish("hidden", status="draft")
    site.settle()
    TRENDS.run()
    send_notifications()

    paths = ("recommended", "hot", "notifications", "social-context?topic=harbour", "who-to-follow")
    number = articles.get("hidden")["number"]
    app_pages = (*APP_PAGES, f"/articles/{number}", f"/articles/{articles.get('open')['number']}")
    seen = {
        **{path: site.http.get(f"/readers/{ann}/{path}").text for path in paths},
        **{
            f"API {p}": site.http.get(p).text for p in ("/hot", "/trends", "/articles/open/related")
        },
        **{f"app {path}": reader.open(path).response.text for path in app_pages},
        **{
            f"widget {name}": str(Visitor(key).picks(list=name, article_id="open"))
            for name in ("recommended", "hot", "related")
        },
        "widget, beside it": str(Visitor(key).picks(list="related", article_id="hidden")),
    }
    site.publish("fresh", **about("gull"))
    site.settle()
    mail.outbox.clear()
    pass_time(Subscription.objects.get().next_at - clock.now())
    HIGHLIGHTS.run()
    seen["mail"] = "".join(message.body for message in mail.outbox)
    assert [name for name, text in seen.items() if SECRET in text.lower()] == []
    for name in ("notifications", "app /search?q=harbour", "widget hot", "API /trends", "mail"):
        assert "of the harbour" in seen[name], name
