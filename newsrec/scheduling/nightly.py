"""The night's jobs, in order. One that fails stops none of the others."""

from newsrec.offline.als.stored_lists import ALS
from newsrec.pages.groups import GROUPS
from newsrec.pages.hot import HOT
from newsrec.pages.stored_lists import LISTS
from newsrec.pages.stored_portraits import PORTRAITS
from newsrec.related.turns import RELATED
from newsrec.reports.coverage import COVERAGE
from newsrec.retention.social_tidying import SOCIAL_TIDYING
from newsrec.retention.trimming import RETENTION
from newsrec.training.retraining import MODEL_IF_DUE
from newsrec.who_to_follow.graph_updates import FOLLOW_MODEL, GRAPH

NIGHTLY = (
    RELATED,
    PORTRAITS,
    HOT,
    GROUPS,
    ALS,
    MODEL_IF_DUE,
    LISTS,
    GRAPH,
    FOLLOW_MODEL,
    SOCIAL_TIDYING,
    COVERAGE,
    RETENTION,
)
