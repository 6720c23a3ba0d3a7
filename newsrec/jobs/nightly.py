"""The night's jobs, in order. One that fails stops none of the others."""

from newsrec.jobs.als import ALS
from newsrec.jobs.coverage import COVERAGE
from newsrec.jobs.graph import FOLLOW_MODEL, GRAPH
from newsrec.jobs.groups import GROUPS
from newsrec.jobs.hot import HOT
from newsrec.jobs.lists import LISTS
from newsrec.jobs.model import MODEL_IF_DUE
from newsrec.jobs.portraits import PORTRAITS
from newsrec.jobs.related import RELATED
from newsrec.jobs.retention import RETENTION
from newsrec.jobs.social_tidying import SOCIAL_TIDYING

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
