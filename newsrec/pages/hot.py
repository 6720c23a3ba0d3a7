"""Computes hot values each minute, and stores them in the hot list and the articles' portraits."""

import numpy as np

from newsrec.pages.portraits import article_portraits
from newsrec.policy.rule_cache import tuned_policy
from newsrec.storage import articles, hot_list, results
from newsrec_core.arrays import numbers
from newsrec_core.snapshot import RankedList
from newsrec_core.time import HOUR


def refresh(time: int) -> str:
    window = round(tuned_policy().hot_window_hours * HOUR)
    young = articles.catalogue(dated_since=time - window)
    portraits = article_portraits(list(young.articles.values()), time)
    values = np.array([portrait["hot_value"] for portrait in portraits], float)
    ranked = RankedList.of(numbers(young.articles), values)
    hot_list.swap_in(ranked)
    results.update_hot_portraits(portraits)
    return f"{len(ranked.articles):,} articles have a hot value"
