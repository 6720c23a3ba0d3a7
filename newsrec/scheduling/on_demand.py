"""Every job, by its name on the roster, as it runs when it is asked for by hand."""

from newsrec.experiments.guards import EXPERIMENTS
from newsrec.notifications.highlights.rounds import HIGHLIGHTS
from newsrec.offline.sql_rule.stored_lists import SQL_RULE
from newsrec.related import turns
from newsrec.reports.updating import ROLLUPS
from newsrec.rules.pacing import PACING
from newsrec.scheduling.nightly import NIGHTLY
from newsrec.sources.feeds.rounds import FEEDS
from newsrec.training.retraining import MODEL
from newsrec.trends.finding import TRENDS
from newsrec.who_to_follow.graph_updates import GRAPH_CHANGES

_BY_DAY = (FEEDS, PACING, ROLLUPS, MODEL, SQL_RULE, HIGHLIGHTS, GRAPH_CHANGES, TRENDS, EXPERIMENTS)
# Training doesn't wait until it is due, and related lists are left to the worker that has their
# indexes.
ON_DEMAND = {job.name: job for job in (*NIGHTLY, *_BY_DAY)} | {turns.TURN.name: turns.RELATED}
