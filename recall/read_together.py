"""Recalls what the readers of this reader's last few articles also read."""

from newsrec_core.arrays import Numbers, interleaved
from newsrec_core.context import Context
from newsrec_core.recent_reads import Crowd
from newsrec_core.slate import Reason
from newsrec_core.source import Source

LAST_READS = 3


def recall(context: Context) -> Numbers:
    last = context.reads[:LAST_READS].tolist()
    return interleaved([context.read_counts(Crowd.TOGETHER, read).leaders[:60] for read in last])


READ_TOGETHER = Source(
    Reason("read_together", "Read by people who read what you do"), quota=20, recall=recall
)
