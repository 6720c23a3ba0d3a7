"""Measures the coverage, diversity and age of each method's pages, whatever their accuracy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from exposure.concentration import Spread, spread_of
from newsrec.evaluation.predictions import Prediction
from newsrec_core.arrays import Integers, Numbers
from newsrec_core.catalogue import Catalogue
from newsrec_core.time import HOUR


@dataclass(frozen=True)
class Breadth:
    spread: Spread
    categories: float  # different ones on a page
    median_hours: float | None  # the age of its articles, if any has a time


def of_pages(predictions: Sequence[Prediction], row: int, catalogue: Catalogue) -> Breadth:
    return _breadth(predictions, np.array([p.pages[row] for p in predictions]), catalogue)


def of_clicks(predictions: Sequence[Prediction], catalogue: Catalogue) -> Breadth:
    clicked = catalogue.known(np.array([[p.clicked] for p in predictions], np.int32))
    return _breadth(predictions, clicked, catalogue)


def _breadth(predictions: Sequence[Prediction], pages: Numbers, catalogue: Catalogue) -> Breadth:
    times: Integers = np.array([p.time for p in predictions])
    published = catalogue.published[pages]
    ages = (times[:, None] - published)[(published > 0) & (published <= times[:, None])]
    new = catalogue.everything.as_of(int(times.max()), int(np.ptp(times)))
    categories = [len(set(page) - {0}) for page in catalogue.category.of[pages].tolist()]
    return Breadth(
        spread_of(np.bincount(pages[pages > 0]), new),
        float(np.mean(categories)),
        float(np.median(ages)) / HOUR if len(ages) else None,
    )
