"""Makes up the pages of the demo's past weeks, which would take the engine too long to serve.

Unlike the engine, this knows each reader's tastes, so its figures are no measure of newsrec.
"""

from collections.abc import Collection

import numpy as np

from exposure.record import LAYOUT, Exposure, LoggedModule
from newsrec.ops.demo.audience import appeal
from newsrec.ops.demo.places import Place, ShownPage
from newsrec.ops.demo.population import SECTIONS, SimulatedReader
from newsrec.pages.serving import new_request_id
from newsrec.pages.site_cache import SiteCache
from newsrec.storage.log import exposures
from newsrec_core.arrays import Floats
from newsrec_core.article import Article
from newsrec_core.slate import Pick, Reason
from newsrec_core.time import HOUR

SAME_STORY_BONUS = 4.0
LEAD_BONUS = 1.5
_SOURCES = {"latest": "newest", "hot": "hot", "related": "related"}


class PastPages:
    """A `Server` for past times. Its pages have the site's own arms and headline variants.

    They favour the `leads`, given by id, so that headline tests on those have enough showings.
    """

    def __init__(self, site_cache: SiteCache, leads: Collection[str]) -> None:
        self._site_cache, self._random = site_cache, np.random.default_rng(0)
        catalogue = site_cache.snapshot.catalogue
        self._articles = [
            a for a in catalogue.articles.values() if a.category in SECTIONS and not a.withdrawn
        ]
        self._numbers = np.array([each.number for each in self._articles])
        self._published = np.array([each.published_at for each in self._articles])
        self._expires = np.array([each.expires_at for each in self._articles])
        self._sections = np.array([SECTIONS.index(each.category) for each in self._articles])
        self._stories = np.array(["".join(each.tags) for each in self._articles])
        self._appeal = np.log([appeal(each.id) for each in self._articles])
        self._appeal += LEAD_BONUS * np.array([each.id in leads for each in self._articles])
        self._unsaved: list[Exposure] = []

    def __call__(
        self, reader: SimulatedReader, place: Place, time: int, last: Article | None
    ) -> ShownPage:
        given = self._site_cache.treatment(reader.id)
        is_open = (self._published <= time) & (time < self._expires)
        if last:
            is_open &= self._numbers != last.number
        picks: list[Pick] = []
        modules: list[LoggedModule] = []
        for module in place.modules_in(given.arms):
            scores = self._scores(module.list_name, reader, time, last)
            best = np.argsort(-np.where(is_open, scores, -np.inf))[: module.options["limit"]]
            chosen = best[is_open[best]]
            is_open[chosen] = False
            picks += (_pick(self._articles[at], module.list_name, reader) for at in chosen)
            modules.append((module.name, module.list_name, place.surface, len(chosen), False))
        cards = self._site_cache.cards_for(reader.id, [pick.article for pick in picks])
        exposure = Exposure(
            *(new_request_id(time), reader.id, time, LAYOUT, place.surface),
            *(reader.device, reader.region, False, given.version, given.arms),
            items=self._site_cache.exposure_items(picks, cards),
            modules=modules,
        )
        self._unsaved.append(exposure)
        return ShownPage.of(exposure.request_id, picks, cards, given.snapshot.catalogue)

    def save(self) -> None:
        """Logs the pages that have been made since the last call."""
        exposures.append(self._unsaved)
        self._unsaved = []

    def _scores(
        self, list_name: str, reader: SimulatedReader, time: int, last: Article | None
    ) -> Floats:
        freshness: Floats = -np.log1p(np.maximum(time - self._published, 0) / (12 * HOUR))
        if list_name == "latest":
            return freshness
        scores: Floats = freshness + self._appeal + self._random.gumbel(size=len(freshness))
        if last:
            scores += self._sections == SECTIONS.index(last.category)
            scores += SAME_STORY_BONUS * np.isin(self._stories, last.tags)
        elif list_name == "recommended":
            scores += np.log([reader.taste[section] for section in SECTIONS])[self._sections]
        return scores


def _pick(article: Article, list_name: str, reader: SimulatedReader) -> Pick:
    """Returns a pick under the source from which the engine might have had it."""
    personal = "category" if article.category in reader.favourites else "trending"
    return Pick(article.number, Reason(_SOURCES.get(list_name, personal), ""))
