"""A site with one article on test, and made-up readers for it."""

from itertools import count

from exposure.record import Exposure
from newsrec.base import clock
from newsrec.headlines import watcher
from newsrec.models import HeadlineTest
from newsrec.pages.serving import new_request_id
from newsrec.storage.log import exposures

OWN, BOLD = "Council approves the bridge", "The bridge is back"
VARIANTS = [
    {"name": "plain", "title": OWN, "image_url": None},
    {"name": "bold", "title": BOLD, "image_url": "https://example.com/bridge.jpg"},
]
PATH = "/articles/bridge/headlines"


class Newsroom:
    def __init__(self, site):
        self.site, self._readers = site, count()
        site.publish("bridge", title=OWN, image_url="https://example.com/own.jpg", category="City")
        site.publish("ferry", title="Ferry strike is off", category="City")
        site.settle()

    def start(self, variants=VARIANTS):
        answer = self.site.http.put(PATH, json={"variants": variants})
        self.site.state.site_cache.refreshed()
        return answer

    def result(self):
        watcher.catch_up()
        self.site.state.site_cache.refreshed()
        return self.site.get(PATH)

    def figures(self, name):
        return [variant[name] for variant in self.result()["variants"]]

    def card(self, reader):
        return card_in(self.site.page(reader, peek=1))

    def set_shares(self, *shares):
        HeadlineTest.objects.update(shares=shares)
        self.site.state.site_cache.refreshed()

    def show(self, name, readers, reads, *, dwell=None, position=1, surface=None, seen=True):
        """Logs a page with this variant for each of some new readers, of whom the first read it."""
        test = HeadlineTest.objects.latest("pk")
        item = (test.article, "hot", 1, 1.0, name, test.pk)
        items = [(test.article + 1, "hot", 1, 1.0)] * (position - 1) + [item]
        now, rest = clock.now(), ("recommended", surface, None, None, False, "0/0", {}, items)
        ids = [f"reader-{next(self._readers)}" for _ in range(readers)]
        pages = [Exposure(new_request_id(now), id, now, *rest) for id in ids]
        exposures.append(pages)
        about = [
            {"reader_id": page.reader_id, "article_id": "bridge", "request_id": page.request_id}
            for page in pages
        ]
        events = [each | {"type": "impression"} for each in about if seen]
        events += [each | {"type": "read", "dwell_seconds": dwell} for each in about[:reads]]
        if events:
            self.site.send(*events)
        return about


def card_in(page):
    [card] = [item for item in page["items"] if item["id"] == "bridge"]
    return card
