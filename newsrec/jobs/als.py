"""Trains ALS, and stores each visitor's best unread pages."""

from newsrec.als import on_site, pages, store
from newsrec.als.model import fit
from newsrec.als.topics import topics_of
from newsrec.config import config
from newsrec.jobs.runs import Job
from newsrec.outbound.site import Site
from newsrec.storage import articles, reader_lists


def train(time: int) -> str:
    site, settings, stays = Site.as_of(time), config().offline, on_site.all_stays()
    catalogue = site.snapshot.catalogue
    urls = articles.values_of("url")
    known = {number: urls.get(number, "") for number in catalogue.articles}
    fitted = fit(stays, pages.chosen(known, stays, settings), settings)
    if fitted is None:
        store.clear()
        site.swap_in(reader_lists.ALS, [])
        return "Nobody has read a page that ALS may use"
    model, visitors = fitted
    count = site.swap_in(reader_lists.ALS, model.lists(visitors, site.showable, settings.als_top))
    store.save(model, topics_of(model, catalogue))
    pages_known, factors = model.factors.shape
    return f"{count:,} visitors have a list, from {pages_known:,} pages and {factors} factors"


ALS = Job("als", train)
