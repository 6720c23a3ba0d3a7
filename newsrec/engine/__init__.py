"""The engine: recall, filter, rank, rerank. This is the only place that wires the stages.

Its functions are pure. The web view, the night's lists and replay all call them, so a figure
that was measured offline describes what readers get.
"""

from newsrec.engine.hot import STORED, hot_list, hot_page
from newsrec.engine.layouts import Module, layout
from newsrec.engine.lists import AGAIN, FILTERS, context_for, in_force, page_filters
from newsrec.engine.personal import recommend
from newsrec.engine.related import RELATED, related_to
from newsrec.engine.scoring import FEATURES, SOURCES, score

__all__ = [
    "AGAIN",
    "FEATURES",
    "FILTERS",
    "RELATED",
    "SOURCES",
    "STORED",
    "Module",
    "context_for",
    "hot_list",
    "hot_page",
    "in_force",
    "layout",
    "page_filters",
    "recommend",
    "related_to",
    "score",
]
