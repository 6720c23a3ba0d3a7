"""Every job, by its name on the roster, as it runs when it is asked for by hand."""

from newsrec.feeds.rounds import FEEDS
from newsrec.highlights.rounds import HIGHLIGHTS
from newsrec.jobs import related
from newsrec.jobs.experiments import EXPERIMENTS
from newsrec.jobs.graph import GRAPH_CHANGES
from newsrec.jobs.model import MODEL
from newsrec.jobs.nightly import NIGHTLY
from newsrec.jobs.pacing import PACING
from newsrec.jobs.rollups import ROLLUPS
from newsrec.jobs.sql_rule import SQL_RULE
from newsrec.jobs.trends import TRENDS

_BY_DAY = (FEEDS, PACING, ROLLUPS, MODEL, SQL_RULE, HIGHLIGHTS, GRAPH_CHANGES, TRENDS, EXPERIMENTS)
# Training doesn't wait until it is due, and related lists are left to the worker that has their
# indexes.
ON_DEMAND = {job.name: job for job in (*NIGHTLY, *_BY_DAY)} | {related.TURN.name: related.RELATED}
